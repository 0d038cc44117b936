import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ChildProcess } from 'node:child_process';
import { SYSTEM_PATH } from '../../../shared/node/process/programs.ts';
import { Started, succeeded } from '../command.ts';

export const TOOLS = { PATH: SYSTEM_PATH };

/** Runs a program of this computer, insists on success, and returns its output. */
export async function output(...command: string[]) {
  return succeeded(await new Started(command, TOOLS).done).stdout;
}

/** As text, since a machine's root may not read the checkout. */
export const scriptText = (name: string) => readFileSync(join(import.meta.dirname, name), 'utf8');

/** What a script prints to say that it is ready. */
export async function firstWords(child: ChildProcess) {
  const ended = once(child.stdout!, 'end').then(() => undefined);
  const words = await Promise.race([once(child.stdout!, 'data'), ended]);
  if (!words) throw new Error(`${child.spawnfile} ended before it was ready.`);
  return String(words[0]).trim();
}
