// The charms that come with Slipway.
import { join } from 'node:path';
import type { CharmInfo } from '../../../shared/models/charm.ts';
import { namesIn } from '../../storage/files.ts';
import { assetsFolder } from '../../storage/folders.ts';
import { packCharm } from './pack-charm.ts';
import { readCharm } from './read-charm.ts';

export interface ExampleCharm {
  path: string;
  info: CharmInfo;
}

export async function listExampleCharms(): Promise<ExampleCharm[]> {
  const folder = join(assetsFolder(), 'charms');
  const paths = (await namesIn(folder)).filter((name) => !name.startsWith('.')).map((name) => join(folder, name));
  return Promise.all(paths.map(async (path) => ({ path, info: await readCharm(path) })));
}

/** Fetches their libraries now, so that deploying one later needs no network. */
export async function prepareExampleCharms(signal: AbortSignal): Promise<void> {
  for (const { path } of await listExampleCharms()) await (await packCharm(path, signal))[Symbol.asyncDispose]();
}
