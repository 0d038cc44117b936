// Reads what the user gives for a charm's resources.
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { MAX_FILE_BYTES } from '../../../../shared/node/juju/charm-entries.ts';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { sha256OfFile } from '../../components/hash.ts';
import { readStart, readUserText, unusableFile } from '../../../../shared/node/storage/user-files.ts';
import { CharmYaml, MAX_YAML_BYTES } from '../charms/charm-yaml.ts';
import { resourceNamed, resourceRefusal, type Resources } from './resources.ts';

/** For an image resource, a value with this ending is the path of a file that holds the image and its login. */
export const IMAGE_FILE = /\.(ya?ml|json)$/i;
const ImageFile = z.object({
  registrypath: z.string(),
  username: z.optional(z.string()),
  password: z.optional(z.string()),
});

/** Text is as typed: the path of a file resource; or else an image, or a YAML file that names one with its login. */
export type GivenResources = Record<string, string | Resources[string]>;

export interface ResourceFile {
  path: string;
  sha256: string;
  size: number;
}

export interface ReadResources {
  images: Resources;
  files: Record<string, ResourceFile>;
}

/** What tells one set of files from another, wherever they were read from. */
export function hashesOf(files: ApplicationRecord['files']): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([name, { sha256 }]) => [name, sha256]));
}

async function readFileResource(path: string, signal?: AbortSignal): Promise<ResourceFile> {
  const stats = await stat(path).catch(() => undefined);
  if (stats && !stats.isFile()) throw unusableFile(path, 'a file resource must be a plain file');
  await readStart(path, 1);
  const size = stats?.size ?? 0;
  if (size > MAX_FILE_BYTES) throw unusableFile(path, 'it is over 1 GiB, the limit for a resource', 'Use an image.');
  return { path, size, sha256: await sha256OfFile(path, signal) };
}

/** Credentials come only in a file, which keeps them out of the process list. */
async function readImageFile(path: string): Promise<Resources[string]> {
  const text = await readUserText(path, 'a YAML file', MAX_YAML_BYTES);
  const remedy = 'Correct the file and try again. Nothing was changed.';
  return new CharmYaml(path, text, (why) => resourceRefusal(why, remedy)).read(ImageFile);
}

export async function readResources(
  charm: CharmInfo,
  given: GivenResources,
  signal?: AbortSignal,
): Promise<ReadResources> {
  const read: ReadResources = { images: {}, files: {} };
  for (const [name, value] of Object.entries(given)) {
    const { type } = resourceNamed(charm, name);
    if (typeof value !== 'string') read.images[name] = value;
    else if (type === 'file') read.files[name] = await readFileResource(resolve(value), signal);
    else if (IMAGE_FILE.test(value)) read.images[name] = await readImageFile(value);
    else read.images[name] = { registrypath: value };
  }
  return read;
}
