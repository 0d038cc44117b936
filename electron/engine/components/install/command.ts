import { basename } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { Child, TAIL_LINES } from '../../../../shared/node/process/child.ts';
import { eachLine } from '../../../../shared/node/process/lines.ts';

export interface CommandOptions {
  signal: AbortSignal;
  remedy: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  onErrorLine?: (line: string) => void;
}

/** Runs a build tool to its end, with the user's whole environment, and resolves to its standard output. */
export async function runCommand(program: string, args: readonly string[], options: CommandOptions): Promise<string> {
  const { signal, remedy, cwd, onErrorLine } = options;
  signal.throwIfAborted();
  const child = new Child({ program, args, cwd, env: { ...process.env, ...options.env } }, () => undefined);

  let output = '';
  let errorLines: string[] = [];
  child.output('stdout')?.on('data', (text: string) => (output += text));
  const errors = child.output('stderr');
  if (errors) {
    eachLine(errors, (line) => {
      errorLines = [...errorLines, line].slice(-TAIL_LINES);
      onErrorLine?.(line);
    });
  }

  // Not `unlessAborted`, which needs more than the Node that set-up starts from.
  const stop = (): void => void child.stop(0);
  signal.addEventListener('abort', stop);
  const exit = await child.exited;
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();

  if (exit.ok) return output;
  throw new SlipwayError('tool-failed', `\`${basename(program)} ${args[0] ?? ''}\` ${exit.how}.`, {
    remedy,
    logTail: errorLines.length > 0 ? errorLines : child.tail,
  });
}
