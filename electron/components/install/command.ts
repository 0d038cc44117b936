import { spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { SlipwayError } from '../../../shared/errors.ts';

const TAIL_LINES = 20;

/**
 * Becomes the program, and leaves a watcher that kills the whole process group when our end of standard input
 * closes. That happens however we end, so even `kill -9` leaves no compiler running.
 */
const TETHER = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

export interface CommandOptions {
  signal: AbortSignal;
  remedy: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  onErrorLine?: (line: string) => void;
}

/** Runs a build tool to its end and resolves to its standard output. */
export async function runCommand(program: string, args: readonly string[], options: CommandOptions): Promise<string> {
  const { signal, remedy, cwd, onErrorLine } = options;
  signal.throwIfAborted();
  const env = { ...process.env, ...options.env };
  const tethered = process.platform !== 'win32';
  const child = tethered
    ? spawn('/bin/sh', ['-c', TETHER, 'sh', program, ...args], { cwd, env, detached: true })
    : spawn(program, args, { cwd, env });

  const output: Buffer[] = [];
  let errorLines: string[] = [];
  child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
  createInterface({ input: child.stderr }).on('line', (line) => {
    errorLines = [...errorLines, line].slice(-TAIL_LINES);
    onErrorLine?.(line);
  });

  const stop = (): unknown => (tethered ? child.stdin.destroy() : child.kill());
  signal.addEventListener('abort', stop);
  const ending = await new Promise<number | string | null>((resolve, reject) => {
    child.on('error', reject).on('close', (code, killedBy) => resolve(killedBy ?? code));
  }).finally(() => signal.removeEventListener('abort', stop));
  signal.throwIfAborted();

  const text = Buffer.concat(output).toString();
  if (ending === 0) return text;
  const how = typeof ending === 'string' ? `was ended by ${ending}` : `exited with code ${ending}`;
  throw new SlipwayError('tool-failed', `\`${basename(program)} ${args[0] ?? ''}\` ${how}.`, {
    remedy,
    logTail: errorLines.length > 0 ? errorLines : text.split('\n').filter(Boolean).slice(-TAIL_LINES),
  });
}

/** Looks on PATH, and then in any further folders. */
export function findProgram(name: string, furtherFolders: readonly string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...furtherFolders];
  return folders.map((folder) => join(folder, executableName(name))).find(isExecutable);
}

export function executableName(name: string): string {
  return process.platform === 'win32' ? `${name}.exe` : name;
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
