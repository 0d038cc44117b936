// What the user's AWS profiles offer, found without signing in.
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { withoutEmpty } from '../../../../shared/common/maps.ts';
import type { FoundAccount } from '../../../../shared/common/platforms.ts';
import type { Section } from './ini.ts';
import { type Origin, originOf } from './origin.ts';
import { endpointOf, readSharedFiles, type SharedFiles } from './shared-files.ts';
import { type AccessKey, decodeCredentials } from './sign-in.ts';

function usableOrigin(name: string, files: SharedFiles): Origin | undefined {
  try {
    return originOf(name, files);
  } catch (error) {
    if (error instanceof SlipwayError) return undefined;
    throw error;
  }
}

/** A profile that cannot be used is still offered, and signing in then says why. */
function faultyKind(profile: Section): Origin['kind'] | undefined {
  if (profile.role_arn) return 'role';
  if (profile.sso_account_id) return 'single sign-on';
  return profile.aws_access_key_id ? 'access key' : undefined;
}

/** The key that a profile signs with, unless that expires. */
export async function lastingKey(name: string): Promise<{ key: AccessKey; endpoint?: string } | undefined> {
  const files = await readSharedFiles();
  const origin = usableOrigin(name, files);
  if (origin?.kind !== 'access key' || origin.key.sessionToken) return undefined;
  return { key: origin.key, endpoint: endpointOf(files.profiles.get(name) ?? {}) };
}

export async function findAccounts(environment: NodeJS.ProcessEnv): Promise<FoundAccount[]> {
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN, AWS_B64ENCODED_CREDENTIALS } = environment;
  const found: FoundAccount[] = [];
  const add = (label: string, source: string, given: Section, profile: Section = {}): void => {
    const variables = withoutEmpty({
      ...given,
      AWS_REGION: environment.AWS_REGION || environment.AWS_DEFAULT_REGION || profile.region,
      AWS_ENDPOINT_URL: environment.AWS_ENDPOINT_URL || endpointOf(profile),
    });
    found.push({ label, source, variables });
  };

  if (AWS_ACCESS_KEY_ID && AWS_SECRET_ACCESS_KEY) {
    const given = { AWS_SIGN_IN: 'keys', AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN };
    add(`Access key ${AWS_ACCESS_KEY_ID}`, 'the environment', given);
  }
  if (decodeCredentials(AWS_B64ENCODED_CREDENTIALS ?? '')) {
    add('Credentials from clusterawsadm', 'the environment', { AWS_SIGN_IN: 'encoded', AWS_B64ENCODED_CREDENTIALS });
  }
  const current = environment.AWS_PROFILE || environment.AWS_DEFAULT_PROFILE || 'default';
  const files = await readSharedFiles(environment);
  const profiles = [...files.profiles];
  for (const [name, profile] of profiles.toSorted(([a], [b]) => Number(b === current) - Number(a === current))) {
    const kind = usableOrigin(name, files)?.kind ?? faultyKind(profile);
    const source =
      kind === 'access key' && files.credentials.get(name)?.aws_access_key_id
        ? environment.AWS_SHARED_CREDENTIALS_FILE || '~/.aws/credentials'
        : environment.AWS_CONFIG_FILE || '~/.aws/config';
    if (kind) add(`Profile "${name}" (${kind})`, source, { AWS_SIGN_IN: 'profile', AWS_PROFILE: name }, profile);
  }
  return found;
}
