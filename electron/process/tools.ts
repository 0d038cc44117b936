import { accessSync, constants } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import type { Readable } from 'node:stream';
import { SlipwayError } from '../../shared/errors.ts';
import { Child, type Command } from './child.ts';
import { baseEnvironment } from './environment.ts';
import { unlessAborted } from './wait.ts';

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

/** The system's own copy wins: a node can see its libraries, and not those of a copy in some environment. */
export function findTool(name: string): string | undefined {
  const folders = [SYSTEM_PATH, process.env.PATH ?? ''].flatMap((list) => list.split(delimiter)).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find((path) => isAccessible(path, constants.X_OK));
}

export interface ToolOptions extends Partial<Pick<Command, 'env'>> {
  signal: AbortSignal;
  /** What the user should do if it fails. */
  remedy: string;
  input?: Readable;
}

/** Runs a program to its end and returns the lines that it printed. */
export async function runTool(program: string, args: readonly string[], options: ToolOptions): Promise<string[]> {
  const { signal, remedy, input, env = baseEnvironment() } = options;
  signal.throwIfAborted();
  const output: string[] = [];
  const child = new Child({ program, args, env }, (line) => output.push(line), input);
  try {
    const exit = await unlessAborted(child.exited, signal);
    if (exit.ok) return output;
    const message = `${basename(program)} ${exit.how}${output.length > 0 ? `: ${output.at(-1)}` : '.'}`;
    throw new SlipwayError('tool-failed', message, { remedy, logTail: child.tail });
  } finally {
    await child.stop(0);
  }
}
