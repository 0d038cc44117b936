// Everything enters the cache by one rename from staging/, so an entry that exists is complete.
import { existsSync } from 'node:fs';
import { chmod, lstat, mkdir, mkdtemp, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../../shared/errors.ts';
import { cacheFolder } from '../cache.ts';
import { packedEntry } from '../packed.ts';
import type { Job, Workshop } from './job.ts';
import { isAlive, ownerName } from './owner.ts';

const LOCK_POLL_MS = 200;

export interface CacheEntry {
  folder: string;
  isReady(): boolean | Promise<boolean>;
  make(workshop: Workshop): Promise<void>;
}

/** Makes a cache entry, or replaces a damaged one. When another process is at it, waits and uses its result. */
export async function fillCacheEntry(entry: CacheEntry, job: Job): Promise<void> {
  if (await entry.isReady()) return;
  await makePublicFolder(stagingFolder());
  // A package has no set-up to do it.
  if (packedEntry(entry.folder)) await sweepStaging();
  await makePublicFolder(dirname(entry.folder));
  const stage = await newStage();
  try {
    const unlock = await lock(entry.folder, stage, job);
    try {
      if (!(await entry.isReady())) await makeAndPublish(entry, stage, job);
    } finally {
      await unlock();
    }
  } finally {
    await remove(stage);
  }
}

/** Removes what killed installs left behind. */
export async function sweepStaging(): Promise<void> {
  const names = existsSync(stagingFolder()) ? await readdir(stagingFolder()) : [];
  for (const name of names) {
    const path = join(stagingFolder(), name);
    if (name.endsWith('.lock')) await releaseIfAbandoned(path);
    else if (!isAlive(name.split('-')[0] ?? '')) await remove(path);
  }
}

async function makeAndPublish(entry: CacheEntry, stage: string, job: Job): Promise<void> {
  const output = join(stage, 'output');
  const scratch = join(stage, 'scratch');
  await mkdir(scratch);
  const packed = packedEntry(entry.folder);
  const workshop = { ...job, output, scratch };
  await (packed ? (await import('./unpack.ts')).unpack(packed, workshop) : entry.make(workshop));
  await makeReadable(output);
  job.signal.throwIfAborted();
  await rename(entry.folder, join(stage, 'replaced')).catch(ignore('ENOENT'));
  await rename(output, entry.folder);
}

/**
 * The lock is a folder that holds one file, named after its owner. Renaming a folder onto it succeeds only while
 * it is absent or empty, and a dead owner's file can be removed with no risk of removing a successor's.
 */
async function lock(folder: string, stage: string, job: Job): Promise<() => Promise<void>> {
  const path = join(stagingFolder(), `${basename(folder)}.lock`);
  const claim = join(stage, 'claim');
  await mkdir(claim);
  await writeFile(join(claim, ownerName()), '');
  for (;;) {
    await releaseIfAbandoned(path);
    await rename(claim, path).catch(ignore('ENOTEMPTY', 'EEXIST'));
    if (!existsSync(claim)) return () => release(path, ownerName());
    job.report({ activity: 'waiting for another set-up that is installing it' });
    await sleep(LOCK_POLL_MS, undefined, { signal: job.signal });
  }
}

async function releaseIfAbandoned(lockPath: string): Promise<void> {
  const owners = (await readdir(lockPath).catch(ignore('ENOENT'))) ?? [];
  for (const owner of owners) if (!isAlive(owner)) await release(lockPath, owner);
}

async function release(lockPath: string, owner: string): Promise<void> {
  await rm(join(lockPath, owner), { force: true });
  await rmdir(lockPath).catch(ignore('ENOENT', 'ENOTEMPTY', 'EEXIST'));
}

function stagingFolder(): string {
  return join(cacheFolder(), 'staging');
}

function newStage(): Promise<string> {
  return mkdtemp(join(stagingFolder(), `${ownerName()}-`));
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

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

function ignore(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(codeOf(error) ?? '')) throw error;
    return undefined;
  };
}
