// Reads clouds.yaml, with secure.yaml and clouds-public.yaml, from where the openstack command looks.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { InputError } from '../../../shared/errors.ts';
import { readUserText } from '../../storage/user-files.ts';

export const MAX_BYTES = 1024 * 1024;

/** A cloud's settings with those under `auth` brought to the top, as the OS_* variables have them. */
export type Settings = Record<string, string>;

export interface CloudsFile {
  path: string;
  clouds: Map<string, Settings>;
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}

function fieldOf(value: unknown, name: string): unknown {
  return entriesOf(value).find(([key]) => key === name)?.[1];
}

function settingsOf(cloud: unknown): Settings {
  const [region] = entriesOf(fieldOf(cloud, 'regions')).map(([, one]) => fieldOf(one, 'name') ?? one);
  const all = [['region_name', region] as const, ...entriesOf(cloud), ...entriesOf(fieldOf(cloud, 'auth'))];
  return Object.fromEntries(
    all.flatMap(([key, value]) => (typeof value === 'string' && value ? [[key.replaceAll('-', '_'), value]] : [])),
  );
}

/** Every value stays text, so a password such as 0123 is kept. No error quotes the file, which holds passwords. */
export function parseClouds(text: string, source: string, section = 'clouds'): Map<string, Settings> {
  const document = parseDocument(text, { schema: 'failsafe', customTags: ['null'], merge: true });
  const unreadable = (where: string): InputError =>
    new InputError('clouds-file-invalid', `${source} is not valid YAML${where}.`, {
      remedy: 'Correct it and try again. A password with special characters needs quotes.',
    });
  const [error] = document.errors;
  if (error) throw unreadable(` at line ${error.linePos?.[0].line ?? 1}`);
  try {
    return new Map(entriesOf(fieldOf(document.toJS(), section)).map(([name, cloud]) => [name, settingsOf(cloud)]));
  } catch {
    throw unreadable(': it has an alias that is unknown or used too often');
  }
}

async function readFirst(
  stem: string,
  named: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<CloudsFile | undefined> {
  const own = [env.XDG_CONFIG_HOME, join(env.HOME ?? homedir(), '.config')].flatMap((one) =>
    one ? [join(one, 'openstack')] : [],
  );
  const usual = ['.', ...own, '/etc/openstack'].flatMap((folder) =>
    ['yaml', 'yml'].map((end) => resolve(folder, `${stem}.${end}`)),
  );
  const path = named ? resolve(named) : usual.find((one) => existsSync(one));
  if (!path) return undefined;
  const text = await readUserText(path, 'OpenStack’s settings', MAX_BYTES);
  return { path, clouds: parseClouds(text, path, stem === 'clouds-public' ? 'public-clouds' : 'clouds') };
}

export async function readCloudsFile(env: NodeJS.ProcessEnv): Promise<CloudsFile | undefined> {
  const file = await readFirst('clouds', env.OS_CLIENT_CONFIG_FILE, env);
  if (!file) return undefined;
  const secure = await readFirst('secure', env.OS_CLIENT_SECURE_FILE, env);
  const profiles = await readFirst('clouds-public', undefined, env);
  for (const [name, own] of file.clouds) {
    const settings = { ...profiles?.clouds.get(own.profile ?? own.cloud ?? ''), ...own, ...secure?.clouds.get(name) };
    const cacert = settings.cacert?.replace(/^~(?=\/)/, () => env.HOME ?? homedir());
    file.clouds.set(name, { ...settings, ...(cacert && { cacert: resolve(dirname(file.path), cacert) }) });
  }
  return file;
}
