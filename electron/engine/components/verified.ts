// Remembers which files have passed their hash check, since hashing a cluster's 600 MB of programs at each start
// would add a tenth to its time.
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheFolder } from './cache.ts';
import { hashesTo } from './hash.ts';

/** A file's clock is coarse, so a second write soon after the first may leave its times as they were. */
const SETTLE_MS = 2000;

/** Hashes the file, unless it matched earlier today and has not been touched since. */
export async function isVerified(path: string, sha256: string, signal?: AbortSignal): Promise<boolean> {
  signal?.throwIfAborted();
  const now = new Date();
  const { dev, ino, size, ctimeMs } = await stat(path);
  // No program can write to a file, or put another in its place, and keep these. The date is for a disk that decays.
  const mark = [dev, ino, size, ctimeMs, now.toDateString()].join(' ');
  const record = join(cacheFolder(), 'verified', sha256);
  if ((await readFile(record, 'utf8').catch(() => '')) === mark) return true;
  if (!(await hashesTo(path, sha256, signal))) return false;
  if (now.getTime() - ctimeMs < SETTLE_MS) return true;
  // A cache that is read-only goes without.
  await mkdir(dirname(record), { recursive: true, mode: 0o755 })
    .then(() => writeFile(record, mark, { mode: 0o644 }))
    .catch(() => undefined);
  return true;
}
