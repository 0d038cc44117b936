import { userInfo } from 'node:os';
import { runTool } from '../../process/tools.ts';

const LIMIT_MS = 10_000;
let asked: Promise<string> | undefined;

async function ask(): Promise<string> {
  const shell = process.env.SHELL || userInfo().shell || '/bin/sh';
  const options = { env: process.env, signal: AbortSignal.timeout(LIMIT_MS), remedy: '' };
  // Interactive too, since that is where installers put their lines. `env` reads the same in every shell.
  const lines = await runTool(shell, ['-i', '-l', '-c', 'echo; /usr/bin/env'], options);
  return lines.findLast((line) => line.startsWith('PATH='))?.slice('PATH='.length) ?? '';
}

/** The PATH that the user has in a terminal, which a desktop does not pass on. Empty if their shell does not tell. */
export function shellPath(): Promise<string> {
  return (asked ??= ask().catch(() => ''));
}
