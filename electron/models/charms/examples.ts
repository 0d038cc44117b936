// The charms that come with Slipway.
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import type { CharmInfo } from '../../../shared/models/charm.ts';
import { namesIn } from '../../storage/files.ts';
import { assetsFolder } from '../../storage/folders.ts';
import { CharmYaml } from './charm-yaml.ts';
import { packCharm } from './pack-charm.ts';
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

/** Fetches their libraries now, so that deploying one later needs no network. */
export async function prepareExampleCharms(signal: AbortSignal): Promise<void> {
  for (const { path } of await listExampleCharms()) await (await packCharm(path, signal))[Symbol.asyncDispose]();
}
