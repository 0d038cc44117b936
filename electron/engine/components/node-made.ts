// The part of a payload that is made from the components, once for each version, and kept in the cache.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findDamage } from './receipt.ts';
import { isVerified } from './verified.ts';

export const MADE_FILE = 'payload.json';

export interface PayloadFile {
  /** On the host. */
  path: string;
  /** On this computer. */
  source: string;
  sha256: string;
  mode: number;
}

/** An OCI archive for `ctr images import`. */
export interface PayloadImages {
  names: string[];
  archive: string;
  sha256: string;
}

export interface Made {
  files: PayloadFile[];
  images: Record<'everyNode' | 'controlPlane' | 'keepalived', PayloadImages>;
  pauseImage: string;
}

/** With absolute paths, where the file has them from its own folder. Nothing if any part is missing or damaged. */
export async function readMade(folder: string, signal: AbortSignal): Promise<Made | undefined> {
  if (await findDamage(folder, MADE_FILE, signal)) return undefined;
  const made = JSON.parse(await readFile(join(folder, MADE_FILE), 'utf8')) as Made;
  const isWhole = (path: string, sha256: string): Promise<boolean> =>
    isVerified(path, sha256, signal).catch(() => false);
  const checks = await Promise.all([
    ...made.files.map((file) => isWhole((file.source = join(folder, file.source)), file.sha256)),
    ...Object.values(made.images).map((one) => isWhole((one.archive = join(folder, one.archive)), one.sha256)),
  ]);
  signal.throwIfAborted();
  return checks.every(Boolean) ? made : undefined;
}
