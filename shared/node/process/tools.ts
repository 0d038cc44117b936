import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { SlipwayError } from '../../common/errors.ts';
import { Child, type Command } from './child.ts';
import { baseEnvironment } from './environment.ts';
import { throwIfDiskFull } from './full-disk.ts';
import { unlessAborted } from '../async/wait.ts';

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
    throwIfDiskFull(basename(program), child.tail);
    const message = `${basename(program)} ${exit.how}${output.length > 0 ? `: ${output.at(-1)}` : '.'}`;
    throw new SlipwayError('tool-failed', message, { remedy, logTail: child.tail });
  } finally {
    await child.stop(0);
  }
}
