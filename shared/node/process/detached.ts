import { type ChildProcess, spawn, type SpawnOptions, type StdioOptions } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { os } from '../os/index.ts';

/** Starts a process that may outlive us. Chromium leaves its files open across exec, so they are covered over. */
export function spawnDetached(
  program: string,
  args: readonly string[],
  options: Pick<SpawnOptions, 'cwd' | 'env'> & { stdio: Exclude<StdioOptions, string> },
): ChildProcess {
  const nothing = openSync(devNull, 'r');
  try {
    const cover = Array.from({ length: os.highestOpenFd() + 1 - options.stdio.length }, () => nothing);
    return spawn(program, args, { ...options, detached: true, stdio: [...options.stdio, ...cover] });
  } finally {
    closeSync(nothing);
  }
}
