import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { SlipwayError } from '../../shared/common/errors.ts';

export type Downloader = (sha256: string, signal: AbortSignal) => Promise<Readable>;

interface Wanted {
  what: 'charm' | 'resource';
  sha256: string;
  path: string;
  /** Where the download lies until its hash is checked. */
  partial: string;
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Downloads a file unless it is there already. It appears whole and with the right hash, or not at all. */
export async function fetchVerified(
  { what, sha256, path, partial }: Wanted,
  download: Downloader,
  signal: AbortSignal,
): Promise<void> {
  if (!/^[\da-f]{64}$/.test(sha256)) throw new Error(`"${sha256}" is not a SHA-256 hash.`);
  if (existsSync(path) && (await hashOf(path)) === sha256) return;

  for (const file of [path, partial]) await mkdir(dirname(file), { recursive: true });
  await pipeline(await download(sha256, signal), createWriteStream(partial), { signal });
  const found = await hashOf(partial);
  if (found !== sha256) {
    await rm(partial);
    throw new SlipwayError(`${what}-hash-mismatch`, `The ${what}'s SHA-256 is ${found}, and should be ${sha256}.`, {
      remedy: `Refresh the application, which uploads the ${what} again.`,
    });
  }
  await rename(partial, path);
}
