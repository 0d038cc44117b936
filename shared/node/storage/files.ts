import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf } from '../../common/errors.ts';

/** Turns "no such file" into `undefined`, and lets every other error through. */
export async function unlessMissing<Value>(attempt: Promise<Value>): Promise<Value | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): Promise<string | undefined> {
  return unlessMissing(readFile(path, 'utf8'));
}

export async function namesIn(folder: string): Promise<string[]> {
  return ((await unlessMissing(readdir(folder))) ?? []).toSorted();
}

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
}

export function removeWhole(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Owner-only, synced to disk, and either whole or absent after a crash. */
export function writePrivateFile(path: string, contents: string | Buffer): Promise<void> {
  return writeFileAtomic(path, contents, { mode: 0o600 });
}

/** What a `writePrivateFile` that was killed left in `folder`, each with the file that it was to become. */
export async function halfWrittenIn(folder: string): Promise<{ path: string; meant: string }[]> {
  return (await namesIn(folder)).flatMap((name) => {
    const meant = /^(.*\.json|kubeconfig)\.\d+$/.exec(name)?.[1];
    return meant ? [{ path: join(folder, name), meant: join(folder, meant) }] : [];
  });
}

/** No other process may be writing in `folder`. */
export async function removeHalfWritten(folder: string): Promise<void> {
  await Promise.all((await halfWrittenIn(folder)).map(({ path }) => rm(path, { force: true })));
}
