// Hashes of files that were read a moment ago and have not been touched since, so that one run reads each once.
import type { BigIntStats } from 'node:fs';

/** By the file's identity. Plain data, so that a process can hand it to its child. */
export type KnownHashes = Record<string, { sha256: string; readAt: number }>;

const KEEP_MS = 60_000;
/** A file's clock is coarse, so a second write soon after the first may leave its times as they were. */
const SETTLE_MS = 2000;

const known = new Map<string, KnownHashes[string]>();

/** No program can write to a file, or put another in its place, and keep this. */
function identityOf({ dev, ino, size, ctimeNs }: BigIntStats): string {
  return `${dev}:${ino}:${size}:${ctimeNs}`;
}

export function knownHashes(): KnownHashes {
  for (const [identity, { readAt }] of known) if (Math.abs(Date.now() - readAt) > KEEP_MS) known.delete(identity);
  return Object.fromEntries(known);
}

export function knownHashOf(file: BigIntStats): string | undefined {
  return knownHashes()[identityOf(file)]?.sha256;
}

/** `file` is as it was at `readAt`, when the reading began. */
export function rememberHash(file: BigIntStats, sha256: string, readAt: number): void {
  if (readAt - Number(file.ctimeMs) > SETTLE_MS) known.set(identityOf(file), { sha256, readAt });
}

export function adoptHashes(hashes: KnownHashes): void {
  for (const [identity, hash] of Object.entries(hashes)) known.set(identity, hash);
}
