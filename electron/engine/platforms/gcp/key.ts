import { createPrivateKey, type KeyObject } from 'node:crypto';
import * as z from 'zod';
import { InputError } from '../../../../shared/common/errors.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';

const MAX_BYTES = 64 * 1024;

const Fields = z.looseObject({
  client_email: z.string().min(1),
  project_id: z.string().regex(/^[a-z\d.:-]+$/),
  private_key: z.string(),
  private_key_id: z.string().optional(),
  token_uri: z.url({ protocol: /^https$/ }).default('https://oauth2.googleapis.com/token'),
  universe_domain: z.hostname().default('googleapis.com'),
});

export interface ServiceAccountKey {
  fields: z.infer<typeof Fields>;
  privateKey: KeyObject;
  /** The answer's project, or else the key's own. */
  project: string;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    // What a parser says about a key may quote it.
    return undefined;
  }
}

function pastedText(given: string): string {
  return (given.includes('{') ? given : Buffer.from(given, 'base64').toString()).trim();
}

export async function readKey(variables: Record<string, string>): Promise<ServiceAccountKey> {
  const { GOOGLE_APPLICATION_CREDENTIALS: path = '', GCP_B64ENCODED_CREDENTIALS: pasted = '' } = variables;
  const isPasted = variables.GCP_KEY_FORM === 'text';
  const unusableKey = (why: string): InputError => {
    const message = `${isPasted ? 'The key' : path} ${why}.`;
    const field = `variables.${isPasted ? 'GCP_B64ENCODED_CREDENTIALS' : 'GOOGLE_APPLICATION_CREDENTIALS'}`;
    return new InputError('unusable-key', message, {
      remedy: 'Create a JSON key under IAM & Admin, Service Accounts, Keys, and use that.',
      problems: [{ field, message }],
    });
  };
  const text = isPasted ? pastedText(pasted) : await readUserText(path, 'a key file', MAX_BYTES);
  const json = attempt((): unknown => JSON.parse(text));
  if (json === undefined) throw unusableKey('is not JSON');
  // Other kinds of credential can name a program to run or a metadata address to ask.
  if (!z.object({ type: z.literal('service_account') }).safeParse(json).success) {
    throw unusableKey('is not a service account’s key');
  }
  const { data: fields, error } = Fields.safeParse(json);
  if (!fields) throw unusableKey(`has no usable ${error.issues.map((issue) => issue.path.join('.')).join(' or ')}`);
  const privateKey = attempt(() => createPrivateKey(fields.private_key));
  if (privateKey?.asymmetricKeyType !== 'rsa') throw unusableKey('has no usable private_key');
  return { fields, privateKey, project: variables.GCP_PROJECT ?? fields.project_id };
}
