// State folders for `system run`, which last only as long as their process.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PLATFORMS } from '../platforms/index.ts';
import { makePrivateFolder } from '../../../shared/node/storage/files.ts';
import { homeFolder } from '../paths/folders.ts';
import { makeScratch } from '../../../shared/node/storage/scratch.ts';

const SWEEP_LIMIT_MS = 60_000;

export async function removeSystemFolder(folder: string): Promise<void> {
  for (const platform of PLATFORMS) await platform.sweep?.(folder, AbortSignal.timeout(SWEEP_LIMIT_MS));
  await rm(folder, { recursive: true, force: true });
}

export async function claimSystemFolder(): Promise<string> {
  const systems = join(homeFolder(), 'systems');
  await makePrivateFolder(systems);
  return makeScratch(systems, '', removeSystemFolder);
}
