// Everything enters the cache by one rename from staging/, so an entry that exists is complete.
import { existsSync } from 'node:fs';
import { chmod, lstat, mkdir, readdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { removeWhole, unlessMissing } from '../../../../shared/node/storage/files.ts';
import { Lock, removeDeadClaims } from '../../../../shared/node/storage/lock.ts';
import { makeScratch, sweepScratch } from '../../../../shared/node/storage/scratch.ts';
import { cacheFolder } from '../cache.ts';
import { packedEntry } from '../packed.ts';
import type { Job, BuildContext } from './job.ts';

const STAGE_PREFIX = 'stage-';

export interface CacheEntry {
  folder: string;
  /** Default: the folder exists. */
  isReady?: () => boolean | Promise<boolean>;
  make(context: BuildContext): Promise<void>;
}

/** Makes a cache entry, or replaces a damaged one. If another process is making it, waits and uses that result. */
export async function fillCacheEntry(entry: CacheEntry, job: Job): Promise<void> {
  const { isReady = (): boolean => existsSync(entry.folder) } = entry;
  if (await isReady()) return;
  await makePublicFolder(stagingFolder());
  await makePublicFolder(dirname(entry.folder));
  const onWait = (): void => job.report({ activity: 'waiting for another set-up that is installing it' });
  await using _lock = await new Lock(stagingFolder(), basename(entry.folder)).waitFor('install', onWait, job.signal);
  if (await isReady()) return;
  const stage = await makeScratch(stagingFolder(), STAGE_PREFIX);
  try {
    await makeAndPublish(entry, stage, job);
  } finally {
    await removeWhole(stage);
  }
}

/** Removes what killed installs left behind, as the next install would. */
export async function sweepStaging(): Promise<void> {
  await removeDeadClaims(stagingFolder());
  await sweepScratch(stagingFolder(), STAGE_PREFIX);
}

async function makeAndPublish(entry: CacheEntry, stage: string, job: Job): Promise<void> {
  const output = join(stage, 'output');
  const scratch = join(stage, 'scratch');
  await mkdir(scratch);
  const packed = packedEntry(entry.folder);
  const context = { ...job, output, scratch };
  await (packed ? (await import('./unpack.ts')).unpack(packed, context) : entry.make(context));
  await makeReadable(output);
  job.signal.throwIfAborted();
  await unlessMissing(rename(entry.folder, join(stage, 'replaced')));
  await rename(output, entry.folder);
}

function stagingFolder(): string {
  return join(cacheFolder(), 'staging');
}

/** Nodes run these files under other user ids, so the umask must not hide them. Only the owner may change them. */
async function makeReadable(path: string): Promise<void> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) return;
  await chmod(path, stats.isDirectory() || stats.mode & 0o100 ? 0o755 : 0o644);
  if (stats.isDirectory()) for (const name of await readdir(path)) await makeReadable(join(path, name));
}

async function makePublicFolder(path: string): Promise<void> {
  if (existsSync(path)) return;
  // Whatever lies above the cache keeps the user's own choice of permissions.
  if (path === cacheFolder()) await mkdir(dirname(path), { recursive: true });
  else await makePublicFolder(dirname(path));
  await mkdir(path, { recursive: true });
  await chmod(path, 0o755);
}
