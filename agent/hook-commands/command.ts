import type { HookRequest } from '../remote/hook-protocol.ts';
import type { HookContext } from '../uniter/context.ts';
import type { Arguments, FlagKinds } from './arguments.ts';

export interface Call extends Arguments, Pick<HookRequest, 'stdin' | 'readFile'> {
  context: HookContext;
}

export interface HookCommand {
  /** Follows the command's name in the help. */
  usage: string;
  flags?: FlagKinds;
  /** The fewest and the most positional arguments. */
  takes: readonly [number, number];
  /** The result is printed in the format asked for; `undefined` prints nothing. */
  run: (call: Call) => unknown;
  moreHelp?: (context: HookContext) => string;
}

/** `-` is standard input. */
export async function readText({ stdin, readFile }: Call, path: string): Promise<string> {
  return new TextDecoder().decode(await (path === '-' ? stdin() : readFile(path)));
}

export function unsupported(why: string): HookCommand {
  return {
    usage: `(${why})`,
    takes: [0, Infinity],
    flags: { now: 'switch', file: 'value', labels: 'value', l: '--labels' },
    run() {
      throw new Error(`not supported: ${why}`);
    },
  };
}
