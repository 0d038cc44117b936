// Files that the user asks us to write.
import { constants, type Stats } from 'node:fs';
import { readlink, realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isAccessible } from '../process/programs.ts';
import { unlessMissing, writePrivateFile } from './files.ts';
import { unusableFile } from './user-files.ts';

/** As many links as Linux follows. */
const MAX_LINKS = 40;

/** Where a write to `path` lands. Unlike `realpath`, it also follows a link to a file that is not there yet. */
export async function linkTarget(path: string): Promise<string> {
  let target = resolve(path);
  for (let links = 0; links <= MAX_LINKS; links++) {
    const next = await readlink(target).catch(() => undefined);
    if (next === undefined) return target;
    target = resolve(await realpath(dirname(target)), next);
  }
  throw unusableFile(path, 'its links go round in a circle');
}

/** `undefined` when nothing is there. Refuses what is not a plain file. */
export async function fileAt(path: string): Promise<Stats | undefined> {
  const found = await unlessMissing(stat(await linkTarget(path)));
  if (found && !found.isFile()) throw unusableFile(path, found.isDirectory() ? 'it is a folder' : 'it is not a file');
  return found;
}

/** A rename would replace a read-only file, or a device such as /dev/null, without a word. */
export async function checkWritable(path: string): Promise<void> {
  const target = await linkTarget(path);
  const found = await fileAt(path);
  if (found && (!(found.mode & constants.S_IWUSR) || !isAccessible(target, constants.W_OK)))
    throw unusableFile(path, 'it is read-only', 'Make it writable, or name another file.');
  if (!(await unlessMissing(stat(dirname(target))))?.isDirectory()) throw unusableFile(path, 'its folder is not there');
  if (!isAccessible(dirname(target), constants.W_OK)) throw unusableFile(path, 'you may not write in its folder');
}

/** Owner-only, and whole or not at all. A link stays a link. */
export async function writeUserFile(path: string, contents: Buffer): Promise<void> {
  await writePrivateFile(await linkTarget(path), contents);
}
