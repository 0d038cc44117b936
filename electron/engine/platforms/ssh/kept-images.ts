// The images that a cluster has been given. No registry has them, so its state folder keeps them for hosts that join later.
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { StoredFormat } from '../../../../shared/node/storage/stored.ts';
import { sha256OfFile } from '../../components/hash.ts';
import { isVerified } from '../../components/verified.ts';
import type { NamedImages } from './host/images.ts';

const Entry = z.object({
  sha256: z.string().check(z.regex(/^[a-f\d]{64}$/)),
  names: z.array(z.string()),
  spellings: z.optional(z.array(z.string())),
  /** Of one of Slipway's own images: its digest before it was compressed. */
  origin: z.optional(z.string()),
});
const lists = new StoredFormat(1, z.object({ archives: z.array(Entry) }));

export type KeptImages = NamedImages & z.infer<typeof Entry>;

export const keptFolder = (stateFolder: string): string => join(stateFolder, 'images');

const listIn = (stateFolder: string): string => join(keptFolder(stateFolder), 'images.json');
const archiveIn = (stateFolder: string, sha256: string): string => join(keptFolder(stateFolder), `${sha256}.tar`);

/** Oldest first, which is the order to import them in. A lost or damaged archive is left out, so that hosts can still join. */
export async function keptImages(stateFolder: string, signal: AbortSignal): Promise<KeptImages[]> {
  const kept: KeptImages[] = [];
  for (const entry of (await lists.read(listIn(stateFolder)))?.archives ?? []) {
    const archive = archiveIn(stateFolder, entry.sha256);
    if (await isVerified(archive, entry.sha256, signal).catch(() => false)) kept.push({ ...entry, archive });
  }
  signal.throwIfAborted();
  return kept;
}

export async function describeArchive(
  archive: string,
  about: Omit<z.infer<typeof Entry>, 'sha256'>,
  signal: AbortSignal,
): Promise<KeptImages> {
  return { ...about, archive, sha256: await sha256OfFile(archive, signal) };
}

/** A name belongs to the newest archive that has it. An archive with no name left is dropped. */
export function withNewer(kept: readonly KeptImages[], newer: readonly KeptImages[]): KeptImages[] {
  const taken = new Set(newer.flatMap(({ names }) => names));
  const older = kept.map((one) => ({ ...one, names: one.names.filter((name) => !taken.has(name)) }));
  return [...older.filter(({ names }) => names.length > 0), ...newer];
}

/** Moves the archives of `all` into the folder, and removes any others that it had. */
export async function keepImages(stateFolder: string, all: readonly KeptImages[]): Promise<void> {
  const before = (await lists.read(listIn(stateFolder)))?.archives ?? [];
  for (const { archive, sha256 } of all)
    if (archive !== archiveIn(stateFolder, sha256)) await rename(archive, archiveIn(stateFolder, sha256));
  await lists.write(listIn(stateFolder), { archives: all.map(({ archive: _path, ...entry }) => entry) });
  for (const { sha256 } of before)
    if (!all.some((one) => one.sha256 === sha256)) await rm(archiveIn(stateFolder, sha256), { force: true });
}
