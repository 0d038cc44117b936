// Fetches what the store points to, and accepts only what has the SHA-256 that the store gave.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { mebibytes } from '../../../../shared/node/juju/charm-entries.ts';
import { cacheFolder } from '../../components/cache.ts';
import { sha256, sha256OfFile } from '../../components/hash.ts';
import { onwardUrl, withResponse } from '../../../../shared/node/http/http.ts';
import { namesIn, unlessMissing } from '../../../../shared/node/storage/files.ts';
import type { Download } from './store-api.ts';
import { storeFault, storeUrl, TO_STORE } from './store-http.ts';

const KEPT_FOR_MS = 30 * 24 * 3_600_000;

export interface Artifact {
  /** Such as `the resource "data"`. */
  what: string;
  download: Download;
  maxBytes: number;
}

function promisedHash({ what, download }: Artifact): string {
  const hash = (download['hash-sha-256'] ?? download['hash-sha256'] ?? '').toLowerCase();
  if (/^[\da-f]{64}$/.test(hash)) return hash;
  throw storeFault(`gives no SHA-256 for ${what}`);
}

function checkHash(artifact: Artifact, actual: string): void {
  const promised = promisedHash(artifact);
  if (actual === promised) return;
  const message = `The download of ${artifact.what} has the SHA-256 ${actual}, but the store gives ${promised}.`;
  throw new SlipwayError('checksum-mismatch', message, {
    remedy: 'Nothing was changed. Try again. If this repeats, a proxy or mirror is changing the download.',
  });
}

function receive<Result>(
  { what, download, maxBytes }: Artifact,
  signal: AbortSignal,
  read: (body: AsyncIterable<Buffer>) => Promise<Result>,
): Promise<Result> {
  if (download.size > maxBytes) throw storeFault(`lists ${what} as over ${mebibytes(maxBytes)}, the limit`);
  const request = { ...TO_STORE, maxBytes, isBulk: true, signal };
  return withResponse(onwardUrl(download.url, storeUrl('/')), request, ({ status, body }) => {
    if (status !== 200) throw storeFault(`answered ${status} for ${what}`);
    return read(body);
  });
}

/** For a download that holds a password, and so must stay off the disk. */
export async function downloadText(artifact: Artifact, signal: AbortSignal): Promise<string> {
  const bytes = await receive(artifact, signal, buffer);
  checkHash(artifact, sha256(bytes));
  return bytes.toString();
}

async function forgetUnused(folder: string): Promise<void> {
  for (const name of await namesIn(folder)) {
    const stats = await unlessMissing(stat(join(folder, name)));
    if (stats && Date.now() - stats.mtimeMs > KEPT_FOR_MS) await rm(join(folder, name), { force: true });
  }
}

/** Resolves to the file's path in the cache. A cached copy is checked again, and replaced if it is damaged. */
export async function downloadFile(artifact: Artifact, signal: AbortSignal): Promise<string> {
  const hash = promisedHash(artifact);
  const folder = join(cacheFolder(), 'charmhub');
  const path = join(folder, hash);
  if ((await unlessMissing(sha256OfFile(path, signal))) === hash) {
    await utimes(path, new Date(), new Date()).catch(() => undefined);
    return path;
  }
  await mkdir(folder, { recursive: true });
  await forgetUnused(folder);
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await receive(artifact, signal, (body) => pipeline(body, createWriteStream(partial)));
    checkHash(artifact, await sha256OfFile(partial, signal));
    await rename(partial, path);
    return path;
  } finally {
    await rm(partial, { force: true });
  }
}
