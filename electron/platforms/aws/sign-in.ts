// Which credentials the answers stand for. It reads no file and calls nothing.
import type { Answers, FieldProblem } from '../../../shared/answers.ts';
import { InputError } from '../../../shared/errors.ts';

type Variables = Answers['variables'];

export interface AccessKey {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

export type SignIn = { profile: string } | { key: AccessKey };

/** The `default` profile of a credentials file in base64, which is how upstream's controller is given its key. */
export function decodeCredentials(encoded: string): AccessKey | undefined {
  const values = new Map<string, string>();
  let section = '';
  for (const line of Buffer.from(encoded, 'base64').toString().split('\n')) {
    const text = line.replace(/(^|\s)[#;].*/s, '').trim();
    const equals = text.indexOf('=');
    if (text.startsWith('[')) section = text.slice(1, -1).trim();
    else if (section === 'default' && equals > 0) {
      values.set(text.slice(0, equals).trim().toLowerCase(), text.slice(equals + 1).trim());
    }
  }
  return accessKey(
    values.get('aws_access_key_id'),
    values.get('aws_secret_access_key'),
    values.get('aws_session_token'),
  );
}

export function encodeCredentials({ accessKeyId, secretAccessKey, sessionToken }: AccessKey, region?: string): string {
  const values = {
    aws_access_key_id: accessKeyId,
    aws_secret_access_key: secretAccessKey,
    aws_session_token: sessionToken,
    region,
  };
  const lines = Object.entries(values).flatMap(([name, value]) => (value ? [`${name} = ${value}\n`] : []));
  return Buffer.from(['[default]\n', ...lines].join('')).toString('base64');
}

export function accessKey(accessKeyId?: string, secretAccessKey?: string, token?: string): AccessKey | undefined {
  if (!accessKeyId || !secretAccessKey) return undefined;
  // A long-term key has no token, so this one is left over in the environment from another sign-in.
  const sessionToken = accessKeyId.startsWith('AKIA') ? undefined : token;
  return { accessKeyId, secretAccessKey, ...(sessionToken ? { sessionToken } : {}) };
}

/** What a cluster keeps is looked at before secrets, which a later run's environment may add. */
function wayOf({ AWS_SIGN_IN = 'auto', ...given }: Variables): string {
  if (AWS_SIGN_IN !== 'auto') return AWS_SIGN_IN;
  if (given.AWS_PROFILE) return 'profile';
  if (given.AWS_ACCESS_KEY_ID && given.AWS_SECRET_ACCESS_KEY) return 'keys';
  if (given.AWS_B64ENCODED_CREDENTIALS) return 'encoded';
  return given.AWS_ACCESS_KEY_ID || given.AWS_SECRET_ACCESS_KEY ? 'keys' : 'profile';
}

function readSignIn(variables: Variables): SignIn | FieldProblem {
  const way = wayOf(variables);
  if (way === 'profile') return { profile: variables.AWS_PROFILE ?? 'default' };
  if (way === 'encoded') {
    const key = decodeCredentials(variables.AWS_B64ENCODED_CREDENTIALS ?? '');
    const message = 'It must be the base64 of a credentials file whose [default] profile holds an access key.';
    return key ? { key } : { field: 'variables.AWS_B64ENCODED_CREDENTIALS', message };
  }
  const key = accessKey(variables.AWS_ACCESS_KEY_ID, variables.AWS_SECRET_ACCESS_KEY, variables.AWS_SESSION_TOKEN);
  if (key) return { key };
  const missing = variables.AWS_ACCESS_KEY_ID ? 'AWS_SECRET_ACCESS_KEY' : 'AWS_ACCESS_KEY_ID';
  return { field: `variables.${missing}`, message: 'An access key needs both its ID and its secret.' };
}

export function signInOf(variables: Variables): SignIn {
  const found = readSignIn(variables);
  if (!('field' in found)) return found;
  const variable = found.field.slice('variables.'.length);
  throw new InputError('aws-credentials', `${variable}: ${found.message}`, {
    remedy: `Set ${variable}, or sign in with a profile.`,
  });
}

export function signInProblems(variables: Variables): FieldProblem[] {
  const found = readSignIn(variables);
  if ('field' in found) return [found];
  const { AWS_SIGN_IN = 'auto', AWS_PROFILE, AWS_ACCESS_KEY_ID, AWS_B64ENCODED_CREDENTIALS = '' } = variables;
  const identities = {
    AWS_PROFILE,
    AWS_ACCESS_KEY_ID,
    AWS_B64ENCODED_CREDENTIALS: decodeCredentials(AWS_B64ENCODED_CREDENTIALS)?.accessKeyId,
  };
  const given = Object.entries(identities).filter(([, identity]) => identity);
  // AWS's own tools disagree on which wins, and a wrong guess bills the wrong account.
  if (AWS_SIGN_IN !== 'auto' || new Set(given.map(([, identity]) => identity)).size < 2) return [];
  const names = given.map(([name]) => name).join(' and ');
  const message = `${names} are set, and may be different accounts. Choose profile, keys or encoded.`;
  return [{ field: 'variables.AWS_SIGN_IN', message }];
}
