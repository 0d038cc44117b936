// The charms that come with Slipway.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CharmInfo } from '../../../shared/models/charm.ts';
import { namesIn } from '../../storage/files.ts';
import { packCharm } from './pack-charm.ts';
import { readCharm } from './read-charm.ts';

export interface ExampleCharm {
  path: string;
  info: CharmInfo;
}

/** This file runs both from its own folder and, bundled, from dist/. */
function examplesFolder(from = import.meta.dirname): string {
  const folder = join(from, 'assets', 'charms');
  return existsSync(folder) || dirname(from) === from ? folder : examplesFolder(dirname(from));
}

export async function listExampleCharms(): Promise<ExampleCharm[]> {
  const folder = examplesFolder();
  const paths = (await namesIn(folder)).filter((name) => !name.startsWith('.')).map((name) => join(folder, name));
  return Promise.all(paths.map(async (path) => ({ path, info: await readCharm(path) })));
}

/** Fetches their libraries now, so that deploying one later needs no network. */
export async function prepareExampleCharms(signal: AbortSignal): Promise<void> {
  for (const { path } of await listExampleCharms()) await (await packCharm(path, signal))[Symbol.asyncDispose]();
}
