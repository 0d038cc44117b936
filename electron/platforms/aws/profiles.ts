// The user's AWS config and credentials files.
import { join } from 'node:path';
import { parseKnownFiles } from '@smithy/core/config';
import type { FoundAccount } from '../../../shared/platforms.ts';
import { accessKey, type AccessKey, decodeCredentials } from './sign-in.ts';

export type Profile = Partial<Record<string, string>>;

/** The SDK files these sections beside the profiles. */
const NOT_A_PROFILE = /^(sso-session|services)\./;

export async function readProfiles(environment: NodeJS.ProcessEnv = process.env): Promise<Map<string, Profile>> {
  const usual = (name: string): string => join(environment.HOME || '~', '.aws', name);
  const sections = await parseKnownFiles({
    configFilepath: environment.AWS_CONFIG_FILE || usual('config'),
    filepath: environment.AWS_SHARED_CREDENTIALS_FILE || usual('credentials'),
    // The window stays open while the user edits them.
    ignoreCache: true,
  });
  return new Map(Object.entries(sections).filter(([name]) => !NOT_A_PROFILE.test(name)));
}

export function keyIn(profile: Profile): AccessKey | undefined {
  if (profile.role_arn) return undefined;
  return accessKey(profile.aws_access_key_id, profile.aws_secret_access_key, profile.aws_session_token);
}

/** The profile, then the one that it takes its credentials from, and so on. */
export function chainOf(name: string, profiles: Map<string, Profile>): Profile[] {
  const chain: Profile[] = [];
  for (let next = profiles.get(name); next && !chain.includes(next); next = profiles.get(next.source_profile ?? '')) {
    chain.push(next);
  }
  return chain;
}

function kindOf(profile: Profile): string | undefined {
  if (profile.role_arn) return 'role';
  if (keyIn(profile)) return 'access key';
  if (profile.credential_process) return 'credential process';
  if (profile.sso_session || profile.sso_start_url) return 'single sign-on';
  return profile.login_session ? 'console sign-in' : undefined;
}

export async function findAccounts(environment: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN, AWS_B64ENCODED_CREDENTIALS } = environment;
  const found: FoundAccount[] = [];
  const add = (label: string, source: string, given: Profile, profile: Profile = {}): void => {
    const all = Object.entries({
      ...given,
      AWS_REGION: environment.AWS_REGION || environment.AWS_DEFAULT_REGION || profile.region,
      AWS_ENDPOINT_URL: environment.AWS_ENDPOINT_URL || profile.endpoint_url,
    });
    const variables = Object.fromEntries(all.filter((entry): entry is [string, string] => Boolean(entry[1])));
    found.push({ label, source, variables });
  };

  if (AWS_ACCESS_KEY_ID && AWS_SECRET_ACCESS_KEY) {
    const given = { AWS_SIGN_IN: 'keys', AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN };
    add(`Access key ${AWS_ACCESS_KEY_ID}`, 'the environment', given);
  }
  if (decodeCredentials(AWS_B64ENCODED_CREDENTIALS ?? '')) {
    add('Credentials from clusterawsadm', 'the environment', { AWS_SIGN_IN: 'encoded', AWS_B64ENCODED_CREDENTIALS });
  }
  const current = environment.AWS_PROFILE || 'default';
  const profiles = [...(await readProfiles(environment))];
  for (const [name, profile] of profiles.toSorted(([a], [b]) => Number(b === current) - Number(a === current))) {
    const kind = kindOf(profile);
    const source = keyIn(profile)
      ? environment.AWS_SHARED_CREDENTIALS_FILE || '~/.aws/credentials'
      : environment.AWS_CONFIG_FILE || '~/.aws/config';
    if (kind) add(`Profile "${name}" (${kind})`, source, { AWS_SIGN_IN: 'profile', AWS_PROFILE: name }, profile);
  }
  return found;
}
