import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';

export function sha256(contents: string | Uint8Array): string {
  return createHash('sha256').update(contents).digest('hex');
}

export async function sha256OfFile(path: string, signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  await using file = await open(path);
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

export async function hashesTo(path: string, expected: string, signal?: AbortSignal): Promise<boolean> {
  return (await sha256OfFile(path, signal)) === expected;
}
