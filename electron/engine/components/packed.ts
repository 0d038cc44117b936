// A package holds entries of the cache, each as one compressed file.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { PACKAGE_RESOURCES } from '../paths/installation.ts';

export const PACKED_FOLDER = 'packed';
/** JSON: each archive's SHA-256, by its file's name. */
export const PACKED_INDEX = 'index.json';

export interface PackedEntry {
  archive: string;
  sha256: string;
}

let index: Partial<Record<string, string>> | undefined;

export const archiveName = (cacheEntry: string): string => `${basename(cacheEntry)}.tar.zst`;

export function damagedPackage(file: string, problem: string): SlipwayError {
  return new SlipwayError('package-damaged', `${file} is damaged: ${problem}.`, { remedy: 'Install Slipway again.' });
}

function readIndex(file: string): Record<string, string> {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Record<string, string>;
  } catch (error) {
    throw damagedPackage(file, messageOf(error));
  }
}

/** The archive that this package holds for a cache entry. A checkout has none. */
export function packedEntry(cacheEntry: string): PackedEntry | undefined {
  if (!PACKAGE_RESOURCES) return undefined;
  const folder = join(PACKAGE_RESOURCES, PACKED_FOLDER);
  const name = archiveName(cacheEntry);
  const sha256 = (index ??= readIndex(join(folder, PACKED_INDEX)))[name];
  return sha256 ? { archive: join(folder, name), sha256 } : undefined;
}
