// The credentials that are on this computer already.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { withoutEmpty } from '../../../../shared/common/maps.ts';
import type { FoundAccount } from '../../../../shared/common/platforms.ts';
import { ownProject, readCredentials } from './credentials.ts';
import { currentProject, loginFile } from './gcloud.ts';

type Variables = Record<string, string>;

/** In the order of Google's libraries, and then the keys in ~/.gcp, where installers keep theirs. */
export async function findAccounts(env: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  const { GCP_B64ENCODED_CREDENTIALS = '', GOOGLE_APPLICATION_CREDENTIALS: named } = env;
  const folder = join(env.HOME ?? homedir(), '.gcp');
  const kept = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.json'));
  const paths = new Set([
    ...(named ? [resolve(named)] : []),
    loginFile(env),
    ...kept.map((name) => join(folder, name)),
  ]);
  async function usable(source: string, given: Variables): Promise<FoundAccount[]> {
    const credentials = await readCredentials(given, env).catch(() => undefined);
    if (!credentials) return [];
    const {
      source: { type },
      email,
    } = credentials;
    const GCP_PROJECT = env.GCP_PROJECT || ownProject(credentials) || (await currentProject(env));
    const label = (type === 'service_account' && email) || `Your gcloud login${email ? `, as ${email}` : ''}`;
    return [{ label, source, variables: withoutEmpty({ ...given, GCP_PROJECT }) }];
  }
  const found = await Promise.all([
    usable('the environment', { GCP_KEY_FORM: 'text', GCP_B64ENCODED_CREDENTIALS }),
    ...[...paths].map((path) =>
      usable(
        path,
        path === loginFile(env)
          ? { GCP_KEY_FORM: 'gcloud' }
          : { GCP_KEY_FORM: 'file', GOOGLE_APPLICATION_CREDENTIALS: path },
      ),
    ),
  ]);
  return found.flat();
}

/** gcloud's login serves whoever gives no key. Its project is recorded, so that a later `gcloud config set` moves nothing. */
export async function loginAnswers(known: Variables, env: NodeJS.ProcessEnv): Promise<Variables> {
  const { GOOGLE_APPLICATION_CREDENTIALS: file, GCP_B64ENCODED_CREDENTIALS: pasted } = known;
  const form = known.GCP_KEY_FORM || (file && 'file') || (pasted && 'text') || (existsSync(loginFile(env)) && 'gcloud');
  if (!form) return {};
  // The checks say what is wrong with credentials that cannot be read.
  const credentials = await readCredentials({ ...known, GCP_KEY_FORM: form }, env).catch(() => undefined);
  const own = credentials && ownProject(credentials);
  if (form === 'gcloud') return withoutEmpty({ GCP_KEY_FORM: form, GCP_PROJECT: own ?? (await currentProject(env)) });
  return withoutEmpty({ GCP_PROJECT: credentials && !own ? await currentProject(env) : undefined });
}
