// Finds clouds.yaml, secure.yaml and clouds-public.yaml where openstacksdk does, and merges them as it does.
import { constants } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Fields, isFields, mapValues, ownValue } from '../../../../shared/common/maps.ts';
import { os } from '../../../../shared/node/os/index.ts';
import { isAccessible } from '../../../../shared/node/process/programs.ts';
import { readUserText } from '../../../../shared/node/storage/user-files.ts';
import { parsePythonYaml } from './python-yaml.ts';

export const MAX_BYTES = 1024 * 1024;

/** What is written about one cloud. */
export interface WrittenCloud {
  /** Starts a sentence about it. */
  title: string;
  own: Fields;
  /** That of clouds-public.yaml, if it names one that is there. */
  profile?: Fields;
}

export type Cloud = WrittenCloud & { name: string; path: string };

export interface CloudsFile {
  path: string;
  clouds: Map<string, Cloud>;
}

/** Empty for what is not a map. */
export function fieldsIn(map: unknown, key: string): Fields {
  const value = isFields(map) ? ownValue(map, key) : undefined;
  return isFields(value) ? value : {};
}

function merged(below: Fields, above: Fields): Fields {
  return {
    ...below,
    ...mapValues(above, (value, key) => (isFields(value) ? merged(fieldsIn(below, key), value) : value)),
  };
}

function cloudsOf(path: string, written: Fields, profiles: Fields = {}): CloudsFile {
  const clouds = Object.keys(written).map((name): [string, Cloud] => {
    const own = fieldsIn(written, name);
    const profileName = own.profile ?? own.cloud;
    const profile = typeof profileName === 'string' ? ownValue(profiles, profileName) : undefined;
    return [name, { name, path, title: `The cloud "${name}" in ${path}`, own, ...(isFields(profile) && { profile }) }];
  });
  return { path, clouds: new Map(clouds) };
}

/** A clouds.yaml that stands alone. */
export function parseClouds(text: string, source: string): CloudsFile {
  return cloudsOf(source, fieldsIn(parsePythonYaml(text, source), 'clouds'));
}

function folders(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? homedir();
  const roots = [
    env.XDG_CONFIG_HOME || os.configFolder(home),
    join(home, '.config'),
    env.XDG_CONFIG_DIRS || '/etc/xdg',
    '/etc',
  ];
  return ['.', ...roots.map((root) => join(root, 'openstack'))];
}

/** A section of the first such file that the user may read. */
async function readFirst(
  stem: string,
  section: string,
  env: NodeJS.ProcessEnv,
  named?: string,
): Promise<{ path: string; written: Fields } | undefined> {
  const usual = folders(env).flatMap((folder) =>
    ['yaml', 'yml', 'json'].map((end) => resolve(folder, `${stem}.${end}`)),
  );
  for (const path of named ? [resolve(named), ...usual] : usual) {
    if (!isAccessible(path, constants.R_OK)) continue;
    const text = await readUserText(path, 'OpenStack’s settings', MAX_BYTES);
    return { path, written: fieldsIn(parsePythonYaml(text, path), section) };
  }
  return undefined;
}

export async function readCloudsFile(env: NodeJS.ProcessEnv): Promise<CloudsFile | undefined> {
  const open = await readFirst('clouds', 'clouds', env, env.OS_CLIENT_CONFIG_FILE);
  const secure = await readFirst('secure', 'clouds', env, env.OS_CLIENT_SECURE_FILE);
  const path = (open ?? secure)?.path;
  if (!path) return undefined;
  const profiles = await readFirst('clouds-public', 'public-clouds', env);
  return cloudsOf(path, merged(open?.written ?? {}, secure?.written ?? {}), profiles?.written);
}
