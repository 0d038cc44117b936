import { messageOf, SlipwayError } from '../../../../shared/common/errors.ts';

const KINDS = [
  {
    names: /^(InvalidClientTokenId|AuthFailure|UnrecognizedClient)/,
    code: 'aws-credentials',
    remedy:
      'Check that the access key is active and the region is enabled. For GovCloud or China, set the region first.',
  },
  {
    names: /^(SignatureDoesNotMatch|IncompleteSignature)/,
    code: 'aws-credentials',
    remedy: 'Check the secret access key, and this computer’s clock.',
  },
  {
    names: /^(ExpiredToken|RequestExpired)/,
    code: 'aws-credentials',
    remedy: 'Get new temporary credentials, or sign in with a profile, which Slipway renews.',
  },
  {
    names: /^(AccessDenied|UnauthorizedOperation)/,
    code: 'aws-denied',
    remedy: 'Ask the account’s administrator for that permission.',
  },
  {
    // AWS says with these what others say with 429, and its SDK has retried them.
    names: /^(Throttling|RequestLimitExceeded)/,
    code: 'rate-limited',
    remedy: 'The account is sending too many requests. Wait a minute, then try again.',
  },
] as const;

/** AWS's name for the error, such as NoSuchEntity. */
function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : '';
}

/** An SDK's error, in AWS's own words. */
export function awsError(error: unknown): SlipwayError {
  if (error instanceof SlipwayError) return error;
  const [words = ''] = messageOf(error).split('\n');
  const kind = KINDS.find(({ names }) => names.test(nameOf(error)));
  return new SlipwayError(kind?.code ?? 'aws-failed', `The call to AWS failed. ${nameOf(error)}: ${words}`, {
    remedy: kind?.remedy ?? 'Check the region and any API endpoint, then try again.',
    cause: error,
  });
}

/** For `catch`: turns the errors that AWS names so into `undefined`. */
export function ignoring(names: RegExp): (error: unknown) => undefined {
  return (error) => {
    if (!names.test(nameOf(error))) throw error;
    return undefined;
  };
}
