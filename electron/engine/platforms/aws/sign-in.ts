// Which credentials the answers stand for. It reads no file and calls nothing.
import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { base64 } from '../../../../shared/node/kube/objects.ts';
import { parseIni, type Section } from './ini.ts';

export interface AccessKey {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

export type Credentials = AccessKey & { expiration?: Date };

export type SignIn = { profile: string } | { key: AccessKey };

/** The `default` profile of a credentials file in base64, which is how upstream's controller is given its key. */
export function decodeCredentials(encoded: string): AccessKey | undefined {
  let profile: Section | undefined;
  try {
    profile = parseIni(Buffer.from(encoded, 'base64').toString(), 'The credentials').get('default');
  } catch {
    return undefined;
  }
  // That controller's SDK drops a remark after a value, and quotes around it.
  const value = (key: string): string | undefined =>
    profile?.[key]
      ?.replace(/\s[#;].*/s, '')
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2');
  return accessKey(value('aws_access_key_id'), value('aws_secret_access_key'), value('aws_session_token'));
}

export function encodeCredentials({ accessKeyId, secretAccessKey, sessionToken }: AccessKey, region?: string): string {
  const values = {
    aws_access_key_id: accessKeyId,
    aws_secret_access_key: secretAccessKey,
    aws_session_token: sessionToken,
    region,
  };
  const lines = Object.entries(values).flatMap(([name, value]) => (value ? [`${name} = ${value}\n`] : []));
  return base64(['[default]\n', ...lines].join(''));
}

export function accessKey(accessKeyId?: string, secretAccessKey?: string, token?: string): AccessKey | undefined {
  if (!accessKeyId || !secretAccessKey) return undefined;
  // A long-term key has no token, so this one is left over in the environment from another sign-in.
  const sessionToken = accessKeyId.startsWith('AKIA') ? undefined : token;
  return { accessKeyId, secretAccessKey, ...(sessionToken ? { sessionToken } : {}) };
}

export const NOT_CREDENTIALS =
  'It must be the base64 of a credentials file whose [default] profile holds an access key.';

export function signInOf({ AWS_SIGN_IN: way = 'profile', ...given }: Answers['variables']): SignIn {
  if (way === 'profile') return { profile: given.AWS_PROFILE ?? 'default' };
  const isEncoded = way === 'encoded';
  const key = isEncoded
    ? decodeCredentials(given.AWS_B64ENCODED_CREDENTIALS ?? '')
    : accessKey(given.AWS_ACCESS_KEY_ID, given.AWS_SECRET_ACCESS_KEY, given.AWS_SESSION_TOKEN);
  if (key) return { key };
  const variables = isEncoded ? 'AWS_B64ENCODED_CREDENTIALS' : 'AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY';
  throw new InputError('aws-credentials', 'The answers hold no whole access key.', {
    remedy: `Set ${variables}, or sign in with a profile.`,
  });
}
