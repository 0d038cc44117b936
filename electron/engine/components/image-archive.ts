// Image archives that the user names: a tar, plain or compressed.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createGunzip, createZstdDecompress } from 'node:zlib';
import { readStart, unusableFile } from '../../../shared/node/storage/user-files.ts';

export const ARCHIVE_REMEDY = 'Give an archive made by `docker save NAME:TAG`, `podman save` or `ctr images export`.';

const TAR_MAGIC = { at: 257, text: 'ustar' };
const DECOMPRESSORS: Record<string, () => Transform> = { '1f8b': createGunzip, '28b52ffd': createZstdDecompress };

/** Catches the wrong kind of file before a run begins. Returns its decompressor, if it needs one. */
export async function checkImageArchive(path: string): Promise<(() => Transform) | undefined> {
  // Looking at a pipe's first bytes would eat them.
  if ((await stat(path).catch(() => undefined))?.isFIFO()) return undefined;
  const start = await readStart(path, 512);
  const [, decompressor] =
    Object.entries(DECOMPRESSORS).find(([magic]) => start.toString('hex').startsWith(magic)) ?? [];
  if (decompressor || start.toString('latin1', TAR_MAGIC.at).startsWith(TAR_MAGIC.text)) return decompressor;
  throw unusableFile(path, 'it is not a tar archive', ARCHIVE_REMEDY);
}

/** The plain tar. */
export async function openImageArchive(path: string): Promise<Readable> {
  const decompressor = await checkImageArchive(path);
  const file = createReadStream(path, { highWaterMark: 1 << 20 });
  return decompressor ? pipeline(file, decompressor(), () => undefined) : file;
}
