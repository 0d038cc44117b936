// Hashes of components' files that were read a moment ago and not touched since, so that one run reads each once.
import type { BigIntStats } from 'node:fs';
import { open } from 'node:fs/promises';
import { sha256OfOpenFile } from './hash.ts';

interface KnownHash {
  sha256: string;
  readAt: number;
}

/** By the file's identity. Plain data, so that a process can hand it to its child. */
export type KnownHashes = Record<string, KnownHash>;

const KEEP_MS = 60_000;
/** A file's clock is coarse, so a second write soon after the first may leave its times as they were. */
const SETTLE_MS = 2000;

const known = new Map<string, KnownHash>();

/** No program can write to a file, or put another in its place, and keep this. */
function identityOf({ dev, ino, size, ctimeNs }: BigIntStats): string {
  return `${dev}:${ino}:${size}:${ctimeNs}`;
}

const isRecent = ({ readAt }: KnownHash): boolean => Math.abs(Date.now() - readAt) <= KEEP_MS;

export async function recentHashOf(path: string, signal?: AbortSignal): Promise<string> {
  signal?.throwIfAborted();
  const readAt = Date.now();
  await using file = await open(path);
  const stats = await file.stat({ bigint: true });
  const before = known.get(identityOf(stats));
  if (before && isRecent(before)) return before.sha256;
  const sha256 = await sha256OfOpenFile(file, signal);
  if (stats.isFile() && readAt - Number(stats.ctimeMs) > SETTLE_MS) known.set(identityOf(stats), { sha256, readAt });
  return sha256;
}

export function knownHashes(): KnownHashes {
  return Object.fromEntries([...known].filter(([, hash]) => isRecent(hash)));
}

export function adoptHashes(hashes: KnownHashes): void {
  for (const [identity, hash] of Object.entries(hashes)) known.set(identity, hash);
}
