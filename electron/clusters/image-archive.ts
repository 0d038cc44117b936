import { stat } from 'node:fs/promises';
import { readStart, unusableFile } from '../storage/user-files.ts';

const TAR_MAGIC = { at: 257, text: 'ustar' };
const COMPRESSED = ['1f8b', '28b52ffd']; // gzip and zstd, which containerd unpacks by itself

/** Catches the wrong file before a run begins; containerd judges the rest. */
export async function checkImageArchive(path: string): Promise<void> {
  // Looking at a pipe's first bytes would eat them.
  if ((await stat(path).catch(() => undefined))?.isFIFO()) return;
  const start = await readStart(path, 512);
  const isTar = start.toString('latin1', TAR_MAGIC.at).startsWith(TAR_MAGIC.text);
  if (isTar || COMPRESSED.some((magic) => start.toString('hex', 0, 4).startsWith(magic))) return;
  throw unusableFile(
    path,
    'it is not a tar archive',
    'Give an archive made by `docker save`, `podman save` or `ctr images export`.',
  );
}
