// Files that the user names.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { codeOf, InputError, messageOf } from '../../common/errors.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

export function unusableFile(path: string, why: string, remedy = 'Check the path and try again.'): InputError {
  return new InputError('unusable-file', `Cannot use ${path}: ${why}.`, { remedy });
}

/** The first `maxBytes` of a file, which may be a pipe. */
export async function readStart(path: string, maxBytes: number): Promise<Buffer> {
  try {
    return await buffer(createReadStream(path, { end: maxBytes - 1 }));
  } catch (error) {
    throw unusableFile(path, REASONS[codeOf(error) ?? ''] ?? messageOf(error));
  }
}

/** `what` completes "the limit for …". */
export async function readUserText(path: string, what: string, maxBytes: number): Promise<string> {
  const bytes = await readStart(path, maxBytes + 1);
  if (bytes.length > maxBytes) throw unusableFile(path, `it is over ${maxBytes / 1024} KiB, the limit for ${what}`);
  return decodeUserText(bytes, path);
}

/** UTF-8, or UTF-16 when a byte order mark says so. */
export function decodeUserText(bytes: Buffer, path: string): string {
  const text = legacyHookDecode(bytes);
  if (text.includes('\0')) throw unusableFile(path, 'it is not text', 'Save it as UTF-8 and try again.');
  return text.replaceAll(/\r\n?/g, '\n');
}
