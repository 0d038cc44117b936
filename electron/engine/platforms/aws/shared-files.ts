// The user's AWS config and credentials files, found and merged as botocore does it for the aws command.
import { stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { ownValue } from '../../../../shared/common/maps.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { parseIni, type Section, wordsOf } from './ini.ts';

const MAX_BYTES = 2 * 1024 * 1024;

type Sections = Map<string, Section>;

export interface SharedFiles {
  /** Those of both files, where a setting in the credentials file wins. */
  profiles: Sections;
  /** The profiles of each file alone, since an access key is never put together from both. */
  config: Sections;
  credentials: Sections;
  ssoSessions: Sections;
  services: Sections;
}

async function readSections(named: string, env: NodeJS.ProcessEnv): Promise<Sections> {
  const path = named
    .replaceAll(/\$(\w+)|\$\{([^}]*)\}/g, (whole, bare?: string, braced = '') => ownValue(env, bare ?? braced) ?? whole)
    .replace(/^~(?=$|[/\\])/, () => env.HOME ?? homedir());
  const found = await stat(path).catch(() => undefined);
  return found?.isFile() ? parseIni(await readUserText(path, 'AWS’s settings', MAX_BYTES), path) : new Map();
}

/** Those with a header such as `[profile work]` or `[sso-session 'Acme Works']`. The last of a name wins. */
function sectionsOf(kind: string, config: Sections): Sections {
  return new Map(
    [...config].flatMap(([header, section]) => {
      if (header === 'default' && kind === 'profile') return [[header, section]];
      const [, name, ...more] = (header.startsWith(kind) && wordsOf(header)) || [];
      return name !== undefined && more.length === 0 ? [[name, section]] : [];
    }),
  );
}

export async function readSharedFiles(env: NodeJS.ProcessEnv = process.env): Promise<SharedFiles> {
  const sections = await readSections(env.AWS_CONFIG_FILE || '~/.aws/config', env);
  const credentials = await readSections(env.AWS_SHARED_CREDENTIALS_FILE || '~/.aws/credentials', env);
  const config = sectionsOf('profile', sections);
  const profiles = new Map(config);
  for (const [name, section] of credentials) profiles.set(name, { ...config.get(name), ...section });
  return {
    profiles,
    config,
    credentials,
    ssoSessions: sectionsOf('sso-session', sections),
    services: sectionsOf('services', sections),
  };
}

export function isOn(value: string | undefined): boolean {
  return value?.toLowerCase() === 'true';
}

export function endpointOf(profile: Section): string | undefined {
  return isOn(profile.ignore_configured_endpoint_urls) ? undefined : profile.endpoint_url || undefined;
}

export async function caBundleOf(profile: Section | undefined): Promise<string | undefined> {
  const path = process.env.AWS_CA_BUNDLE || profile?.ca_bundle;
  return path ? readUserText(path, 'a ca_bundle', MAX_BYTES) : undefined;
}
