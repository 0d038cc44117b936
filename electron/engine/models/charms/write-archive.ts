import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import type { ArchiveEntry } from '../../../../shared/node/juju/charm-archive.ts';
import { entryChecker } from '../../../../shared/node/juju/charm-entries.ts';

const REGULAR = 0o100000;
const LINK = 0o120000;

export function textEntry(path: string, text: string, mode = 0o644): ArchiveEntry {
  const bytes = Buffer.from(text);
  return { path, type: 'file', mode, size: bytes.length, content: () => Readable.from([bytes]) };
}

/** The same entries always make the same bytes, so a hash tells whether a charm has changed. */
export async function writeArchive(
  entries: readonly ArchiveEntry[],
  file: string,
  signal?: AbortSignal,
): Promise<void> {
  entries.forEach(entryChecker());
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  zip.on('error', fail);
  const timeless = { mtime: new Date(2000, 0, 1), forceDosTimestamp: true };
  for (const { path, type, mode, target = '', content } of entries) {
    if (type === 'folder') zip.addEmptyDirectory(path, timeless);
    else if (type === 'link') zip.addBuffer(Buffer.from(target), path, { ...timeless, mode: LINK | 0o777 });
    else
      zip.addReadStreamLazy(path, { ...timeless, mode: REGULAR | mode, compressionLevel: 1 }, (give) =>
        give(null, Readable.from(content()).on('error', fail)),
      );
  }
  zip.end();
  await pipeline(output, createWriteStream(file), { signal }).catch((error: unknown) => {
    signal?.throwIfAborted(); // its reason says why, which an AbortError does not
    throw error;
  });
}
