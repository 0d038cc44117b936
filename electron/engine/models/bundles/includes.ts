// An option's value may be in a file of its own, which keeps a password or a certificate out of the bundle.
import { resolve } from 'node:path';
import { readStart, readUserText, unusableFile } from '../../../../shared/node/storage/user-files.ts';
import { MAX_YAML_BYTES } from '../charms/charm-yaml.ts';

export const INCLUDE = /^include-(file|base64):\/\/(.*)$/s;

async function included(value: string, directory: string): Promise<string> {
  const [, form, name = ''] = INCLUDE.exec(value) ?? [];
  if (!form) return value;
  const path = resolve(directory, name);
  if (form === 'file') return readUserText(path, 'an option', MAX_YAML_BYTES);
  const bytes = await readStart(path, MAX_YAML_BYTES + 1);
  if (bytes.length <= MAX_YAML_BYTES) return bytes.toString('base64');
  throw unusableFile(path, `it is over ${MAX_YAML_BYTES / 1024} KiB, the limit for an option`);
}

export async function withIncludes(config: Record<string, string>, directory: string): Promise<Record<string, string>> {
  const entries = Object.entries(config).map(async ([key, value]) => [key, await included(value, directory)] as const);
  return Object.fromEntries(await Promise.all(entries));
}
