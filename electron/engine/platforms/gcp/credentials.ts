// The credential files of Google's libraries: a service account's key, a person's login, or either acting as a service account.
import { createPrivateKey } from 'node:crypto';
import { existsSync } from 'node:fs';
import * as z from 'zod';
import { InputError } from '../../../../shared/common/errors.ts';
import { parseJson } from '../../../../shared/common/json.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { LOGIN_COMMAND, loginFile } from './gcloud.ts';

const MAX_BYTES = 64 * 1024;
export const TOKEN_URL = 'https://oauth2.googleapis.com/token';
const IMPERSONATION_URL =
  /^https:\/\/iamcredentials\.[a-z\d.-]+\/v1\/projects\/-\/serviceAccounts\/([\w.@-]+):generateAccessToken$/;

function isRsaKey(pem: string): boolean {
  try {
    return createPrivateKey(pem).asymmetricKeyType === 'rsa';
  } catch {
    // What a parser says about a key may quote it.
    return false;
  }
}

const text = z.string().min(1);
/** To Google's libraries, an empty field is one that was left out. */
const optional = <Value>(shape: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  z.preprocess((value) => value || undefined, shape.optional());
const projectId = optional(z.string().regex(/^[a-z\d.:-]+$/));
const common = { quota_project_id: projectId, universe_domain: optional(z.hostname()) };

const Key = z.looseObject({
  ...common,
  type: z.literal('service_account'),
  client_email: text,
  project_id: projectId,
  private_key: z.string().refine(isRsaKey),
  private_key_id: z.string().optional(),
  token_uri: z.url({ protocol: /^https$/ }).default(TOKEN_URL),
});
const Login = z.looseObject({
  ...common,
  type: z.literal('authorized_user'),
  account: optional(text),
  client_id: text,
  client_secret: text,
  refresh_token: text,
});
const Source = z.discriminatedUnion('type', [Key, Login]);
const Impersonation = z.looseObject({
  ...common,
  type: z.literal('impersonated_service_account'),
  service_account_impersonation_url: z.string().regex(IMPERSONATION_URL),
  delegates: z.array(z.string()).nullish(),
  source_credentials: Source,
});
const CredentialFile = z.discriminatedUnion('type', [Key, Login, Impersonation]);
const Typed = z.object({ type: z.string() });

/** The other types of file that Google's libraries read. */
const REFUSED = new Map([
  ['external_account', 'is for workload identity federation, which can run a program or ask a metadata server'],
  ['external_account_authorized_user', 'is the login of a workforce identity pool, which Slipway does not take'],
]);

export type SourceCredentials = z.infer<typeof Source>;

export interface Credentials {
  file: z.infer<typeof CredentialFile>;
  /** What signs in: the file itself, or what it impersonates a service account with. */
  source: SourceCredentials;
  /** Whose rights count. A person's login need not say. */
  email: string | undefined;
}

function pastedText(given: string): string {
  return (given.includes('{') ? given : Buffer.from(given, 'base64').toString()).trim();
}

function refusal(variable: string, message: string, remedy: string): InputError {
  return new InputError('unusable-key', message, { remedy, problems: [{ field: `variables.${variable}`, message }] });
}

/** gcloud's own file is read at each run, so that a new login takes effect by itself. */
export async function readCredentials(variables: Record<string, string>, env = process.env): Promise<Credentials> {
  const { GCP_KEY_FORM: form, GOOGLE_APPLICATION_CREDENTIALS = '', GCP_B64ENCODED_CREDENTIALS = '' } = variables;
  const [isPasted, isLogin] = [form === 'text', form === 'gcloud'];
  const path = isLogin ? loginFile(env) : GOOGLE_APPLICATION_CREDENTIALS;
  const unusable = (why: string): InputError => {
    const message = `${isPasted ? 'The key' : path} ${why}.`;
    if (isLogin) return refusal('GCP_KEY_FORM', message, `Run \`${LOGIN_COMMAND}\`, or use a service account’s key.`);
    const remedy = `Create a JSON key under IAM & Admin, Service Accounts, Keys. Or run \`${LOGIN_COMMAND}\`, and set GCP_KEY_FORM to gcloud.`;
    return refusal(isPasted ? 'GCP_B64ENCODED_CREDENTIALS' : 'GOOGLE_APPLICATION_CREDENTIALS', message, remedy);
  };
  if (isLogin && !existsSync(path)) throw unusable('is missing, so gcloud has no login for applications');
  const json = parseJson(
    isPasted ? pastedText(GCP_B64ENCODED_CREDENTIALS) : await readUserText(path, 'a key file', MAX_BYTES),
  );
  if (json === undefined) throw unusable('is not JSON');
  const { data: file, error } = CredentialFile.safeParse(json);
  if (!file) {
    const fields = error.issues.map((issue) => issue.path.join('.'));
    if (!fields.some((field) => field === '' || field === 'type'))
      throw unusable(`has no usable ${fields.join(' or ')}`);
    throw unusable(
      REFUSED.get(Typed.safeParse(json).data?.type ?? '') ?? 'is neither a service account’s key nor a gcloud login',
    );
  }
  if (file.type === 'service_account') return { file, source: file, email: file.client_email };
  if (file.type === 'authorized_user') return { file, source: file, email: file.account };
  const email = IMPERSONATION_URL.exec(file.service_account_impersonation_url)?.[1];
  return { file, source: file.source_credentials, email };
}

export const isPersonal = ({ source }: Credentials): boolean => source.type === 'authorized_user';

export function ownProject({ file }: Credentials): string | undefined {
  return file.type === 'service_account' ? file.project_id : undefined;
}

/** The answer's project, or else the key's own. */
export function projectOf(credentials: Credentials, variables: Record<string, string>): string {
  const project = variables.GCP_PROJECT ?? ownProject(credentials);
  if (project) return project;
  throw refusal('GCP_PROJECT', 'These credentials name no project.', 'Set GCP_PROJECT to the project’s ID.');
}
