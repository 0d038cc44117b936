// The charms that come with Slipway.
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import { namesIn } from '../../../../shared/node/storage/files.ts';
import { assetsFolder } from '../../paths/folders.ts';
import { CharmYaml } from './charm-yaml.ts';
import { openCharm } from './open-charm.ts';
import { sourceLibraries } from './pack-charm.ts';
import { readCharm } from './read-charm.ts';

export interface ExampleCharm {
  path: string;
  info: CharmInfo;
}

export interface ExampleBundle {
  path: string;
  name: string;
  description: string;
}

const BUNDLE_SUFFIX = '.yaml';

async function examplePaths(): Promise<string[]> {
  const folder = join(assetsFolder(), 'charms');
  return (await namesIn(folder)).filter((name) => !name.startsWith('.')).map((name) => join(folder, name));
}

export async function listExampleCharms(): Promise<ExampleCharm[]> {
  const paths = (await examplePaths()).filter((path) => !path.endsWith(BUNDLE_SUFFIX));
  return Promise.all(paths.map(async (path) => ({ path, info: await readCharm(path) })));
}

async function readExampleBundle(path: string): Promise<ExampleBundle> {
  const file = new CharmYaml(path, await readFile(path, 'utf8'));
  return { path, name: basename(path, BUNDLE_SUFFIX), ...file.read(z.object({ description: z.string() })) };
}

export async function listExampleBundles(): Promise<ExampleBundle[]> {
  return Promise.all((await examplePaths()).filter((path) => path.endsWith(BUNDLE_SUFFIX)).map(readExampleBundle));
}

/** Fetches the examples' libraries now, so that a later deploy needs no network. Resolves to the libraries' folders. */
export async function exampleLibraries(signal: AbortSignal): Promise<string[]> {
  const folders = new Set<string>();
  for (const { path, info } of await listExampleCharms()) {
    using files = await openCharm(path);
    const folder = await sourceLibraries(files, info, signal);
    if (folder) folders.add(folder);
  }
  return [...folders];
}
