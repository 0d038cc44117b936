import { createHash } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { knownHashOf, rememberHash } from './known-hashes.ts';

export function sha256(contents: string | Uint8Array): string {
  return createHash('sha256').update(contents).digest('hex');
}

export async function sha256OfFile(path: string, signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  const readAt = Date.now();
  await using file = await open(path);
  const stats = await file.stat({ bigint: true });
  const known = knownHashOf(stats);
  if (known) return known;
  const digest = await readAndHash(file, signal);
  if (stats.isFile()) rememberHash(stats, digest, readAt);
  return digest;
}

async function readAndHash(file: FileHandle, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  // One buffer for the whole file: a stream's fresh buffers cost as much again as the hashing.
  const buffer = Buffer.allocUnsafe(1 << 20);
  for (;;) {
    signal?.throwIfAborted();
    const { bytesRead } = await file.read(buffer, 0, buffer.length, null);
    if (bytesRead === 0) return hash.digest('hex');
    hash.update(buffer.subarray(0, bytesRead));
  }
}
