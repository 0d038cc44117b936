// Reads a .charm file, on the desktop and in the operator alike.
import { text as readText } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import { messageOf, SlipwayError } from '../../common/errors.ts';
import { CHARM_LIMITS, type CharmEntry, entryChecker, invalidCharm, mebibytes } from './charm-entries.ts';

const FILE_TYPE_BITS = 0o170000;
const LINK = 0o120000;

export interface ArchiveEntry extends CharmEntry {
  /** Throws if the bytes do not match their stated size or checksum. */
  content: () => AsyncIterable<Buffer>;
}

export interface CharmArchive extends Disposable {
  entries: ArchiveEntry[];
}

function damaged(error: unknown, where = ''): unknown {
  if (error instanceof SlipwayError || (error instanceof Error && 'syscall' in error)) return error;
  const why = messageOf(error);
  return invalidCharm(
    /end of central directory/i.test(why)
      ? 'This is not a charm archive: it is not a ZIP file, or it was cut short.'
      : `The charm archive is corrupt${where}: ${why}.`,
  );
}

async function* contentOf(zip: yauzl.ZipFile, entry: yauzl.Entry, path: string): AsyncIterable<Buffer> {
  try {
    let checksum = 0;
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('its checksum does not match');
  } catch (error) {
    throw damaged(error, ` at ${JSON.stringify(path)}`);
  }
}

async function describe(zip: yauzl.ZipFile, entry: yauzl.Entry): Promise<ArchiveEntry> {
  // As UTF-8 whatever the flag says, since Info-ZIP and macOS leave it unset.
  const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
  const path = name.replace(/^(\.\/)+|\/$/g, '');
  if (entry.isEncrypted()) throw invalidCharm('The charm archive is encrypted.', 'Pack it without a password.');
  const unixMode = entry.externalFileAttributes >>> 16;
  const type = name.endsWith('/') ? 'folder' : (unixMode & FILE_TYPE_BITS) === LINK ? 'link' : 'file';
  const size = entry.uncompressedSize;
  const content = (): AsyncIterable<Buffer> => contentOf(zip, entry, path);
  if (type === 'link' && size > CHARM_LIMITS.pathBytes)
    throw invalidCharm(`The target of the link ${JSON.stringify(path)} is over ${CHARM_LIMITS.pathBytes} bytes.`);
  const target = type === 'link' ? await readText(content()) : undefined;
  return { path, type, mode: unixMode & 0o777 || 0o644, size, target, content };
}

/** Checks every entry's path, link and stated size before any file is read. */
export async function openCharmArchive(path: string): Promise<CharmArchive> {
  let opened: yauzl.ZipFile | undefined;
  try {
    const zip = (opened = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false }));
    if (zip.fileSize > CHARM_LIMITS.archiveBytes)
      throw invalidCharm(`The charm archive is over ${mebibytes(CHARM_LIMITS.archiveBytes)}, which is the limit.`);
    const check = entryChecker();
    const entries: ArchiveEntry[] = [];
    for await (const raw of zip.eachEntry()) {
      const entry = await describe(zip, raw);
      if (entry.path === '' && entry.type === 'folder') continue;
      check(entry);
      entries.push(entry);
    }
    return { entries, [Symbol.dispose]: () => zip.close() };
  } catch (error) {
    opened?.close();
    throw damaged(error);
  }
}
