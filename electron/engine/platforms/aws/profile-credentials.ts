// Signs in as a profile. The SDK is never shown the user's files, which it would read in its own way.
import { execFile } from 'node:child_process';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { promisify } from 'node:util';
import {
  AssumeRoleCommand,
  AssumeRoleWithWebIdentityCommand,
  STSClient,
  type Credentials as StsCredentials,
} from '@aws-sdk/client-sts';
import { fromLoginCredentials } from '@aws-sdk/credential-provider-login';
import { fromSSO } from '@aws-sdk/credential-provider-sso';
import * as z from 'zod/mini';
import { codeOf, messageOf, SlipwayError } from '../../../../shared/common/errors.ts';
import { shellWord } from '../../../../shared/common/shell.ts';
import { unlessAborted } from '../../../../shared/node/async/wait.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { wordsOf } from './ini.ts';
import type { Origin, Role, SingleSignOn } from './origin.ts';
import { accessKey, type Credentials } from './sign-in.ts';

const MAX_TOKEN_BYTES = 64 * 1024;
const RENEW_BEFORE_MS = 30_000;

interface Setting {
  /** What the SDK's clients are made from, but for their region and credentials. */
  clientConfig: object;
  region: string;
  signal: AbortSignal;
}

const Printed = z.object({
  Version: z.literal(1),
  AccessKeyId: z.string(),
  SecretAccessKey: z.string(),
  SessionToken: z.nullish(z.string()),
  Expiration: z.nullish(z.coerce.date()),
});

function credentialsOf(given: Omit<z.infer<typeof Printed>, 'Version'> | StsCredentials | undefined): Credentials {
  if (!given?.AccessKeyId || !given.SecretAccessKey) throw new Error('It was given no access key.');
  if (given.Expiration && given.Expiration.getTime() < Date.now()) throw new Error('Its credentials have expired.');
  return {
    accessKeyId: given.AccessKeyId,
    secretAccessKey: given.SecretAccessKey,
    sessionToken: given.SessionToken || undefined,
    expiration: given.Expiration ?? undefined,
  };
}

/** No shell runs it. A path may still start at the home folder, as AWS's other SDKs allow. */
async function fromProcess(command: string, signal: AbortSignal): Promise<Credentials> {
  const words = wordsOf(sep === '/' ? command : command.replaceAll('\\', '\\\\')) ?? [];
  const [program, ...args] = words.map((word) => word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, homedir));
  if (!program) throw new Error('Its credential_process is empty, or leaves a quote open.');
  // Node's own error would quote the arguments, and JSON's the output. Either may hold a secret.
  const { stdout } = await promisify(execFile)(program, args, { signal }).catch((error: { stderr?: string }) => {
    throw new Error(`Its credential_process failed: ${error.stderr?.trim() || (codeOf(error) ?? 'it gave no reason')}`);
  });
  const printed = await Promise.try(() => Printed.parse(JSON.parse(stdout))).catch(() => {
    throw new Error('Its credential_process did not print credentials as JSON, with "Version": 1.');
  });
  return credentialsOf(printed);
}

/** The SDK renews a cached token only for a profile in a file, so it gets one that holds nothing else. */
async function withProfileFile(text: string, use: (files: object) => Promise<Credentials>): Promise<Credentials> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'slipway-aws-'));
  const configFilepath = join(folder.path, 'config');
  await writeFile(configFilepath, `[default]\n${text}\n`);
  return await use({ profile: 'default', configFilepath, filepath: join(folder.path, 'none') });
}

async function fromSingleSignOn(settings: SingleSignOn, { clientConfig }: Setting): Promise<Credentials> {
  const { ssoSession: name = 'none', ssoRegion } = settings;
  if (/(^|\s)[#;]|\n/.test(name))
    throw new Error('A word in the name of its sso-session starts with # or ;. Rename it.');
  // Only with a dot in the header does the SDK take any name.
  const text = `sso_session = ${name}\n[sso-session.${name}]\nsso_region = ${ssoRegion}\nsso_start_url = unused`;
  return withProfileFile(text, (files) => fromSSO({ ...files, ...settings, clientConfig })());
}

async function resolve(origin: Origin, setting: Setting): Promise<Credentials> {
  const { clientConfig, region, signal } = setting;
  const sts = (credentials?: Credentials): STSClient =>
    new STSClient({ ...clientConfig, region, credentials: credentials ?? { accessKeyId: '', secretAccessKey: '' } });
  const named = <Given extends Role>(role: Given): Given => ({
    ...role,
    RoleSessionName: role.RoleSessionName ?? `slipway-${Date.now()}`,
  });
  switch (origin.kind) {
    case 'access key':
      return { ...origin.key };
    case 'environment': {
      const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN } = process.env;
      const key = accessKey(AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN);
      if (!key) throw new Error('Its credential_source is the environment, which holds no access key.');
      return key;
    }
    case 'role': {
      const client = sts(await resolve(origin.source, setting));
      return credentialsOf((await client.send(new AssumeRoleCommand(named(origin.role)))).Credentials);
    }
    case 'web identity': {
      const WebIdentityToken = await readUserText(origin.tokenFile, 'a token', MAX_TOKEN_BYTES);
      const command = new AssumeRoleWithWebIdentityCommand({ ...named(origin.role), WebIdentityToken });
      return credentialsOf((await sts().send(command)).Credentials);
    }
    case 'single sign-on':
      return fromSingleSignOn(origin.settings, setting);
    case 'console sign-in': {
      const text = `login_session = ${origin.session}\nregion = ${region}`;
      return withProfileFile(text, (files) => fromLoginCredentials({ ...files, clientConfig })());
    }
    case 'credential process':
      return fromProcess(origin.command, signal);
  }
}

function remedyFor(name: string, origin: Origin): string {
  if (origin.kind === 'role') return remedyFor(name, origin.source);
  return origin.kind === 'single sign-on'
    ? `Run \`aws sso login --profile ${shellWord(origin.profile)}\`, then try again.`
    : `Check that \`aws sts get-caller-identity --profile ${shellWord(name)}\` works, then try again.`;
}

async function signIn(name: string, origin: Origin, setting: Setting): Promise<Credentials> {
  try {
    return await resolve(origin, setting);
  } catch (cause) {
    if (cause instanceof SlipwayError) throw cause;
    const message = `Cannot sign in with the AWS profile "${name}": ${messageOf(cause).trim()}`;
    throw new SlipwayError('aws-credentials', message, { remedy: remedyFor(name, origin), cause });
  }
}

/** Signs in once for all of a session's clients, and again when that is about to expire. */
export function profileCredentials(name: string, origin: Origin, setting: Setting): () => Promise<Credentials> {
  let latest: Promise<Credentials> | undefined;
  const isFresh = ({ expiration }: Credentials): boolean => !expiration || +expiration > Date.now() + RENEW_BEFORE_MS;
  const again = (): Promise<Credentials> => signIn(name, origin, setting);
  return () => {
    latest = latest?.then((held) => (isFresh(held) ? held : again())) ?? again();
    return unlessAborted(latest, setting.signal);
  };
}
