// Finding programs on this machine.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { os } from '../os/index.ts';

/** A desktop session's PATH often lacks these. */
export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

export function isAccessible(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export function isExecutable(path: string): boolean {
  return isAccessible(path, constants.X_OK) && statSync(path, { throwIfNoEntry: false })?.isFile() === true;
}

/** Looks in lists of folders such as PATH. A relative folder is skipped: it could be anyone's. */
export function findProgram(name: string, ...paths: (string | undefined)[]): string | undefined {
  const folders = paths.flatMap((path) => path?.split(delimiter) ?? []).filter(isAbsolute);
  return folders.map((folder) => join(folder, os.executableName(name))).find(isExecutable);
}

/** The user's choice of a program. */
export function findOnPath(name: string): string | undefined {
  return findProgram(name, process.env.PATH);
}

/** The system's own copy wins: a node can see its libraries, and not those of a copy in some environment. */
export function findTool(name: string): string | undefined {
  return findProgram(name, SYSTEM_PATH, process.env.PATH);
}
