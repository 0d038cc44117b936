import { spawn, type SpawnOptionsWithoutStdio } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'vitest';

export type Replies = [prompt: string, keys: string | (() => Promise<string>)][];

/** Runs a shell command on a terminal, and types each reply once its prompt has appeared. */
export async function typeInto(command: string, replies: Replies, options: SpawnOptionsWithoutStdio) {
  using child = spawn('script', ['--quiet', '--return', '--command', `exec ${command}`, '/dev/null'], options);
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const closed = once(child, 'close');
  for (const [prompt, keys] of replies) {
    await expect.poll(() => screen, { timeout: 60_000 }).toContain(prompt);
    child.stdin.write(typeof keys === 'string' ? keys : await keys());
  }
  const [code] = await closed;
  return { code, screen };
}
