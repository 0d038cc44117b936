// `slipway app run` and `slipway app exec`.
import { stringify } from 'yaml';
import { execInUnit, runAction, type TaskResult } from '../../models/applications/tasks.ts';
import type { Run } from '../../runs/run.ts';
import { parsePairs } from './input.ts';
import { limitsOf } from './operate.ts';
import { followModelRun } from '../terminal/follow-run.ts';
import type { Invocation } from '../invocation.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import { printable } from '../output.ts';

/** Into a pipe or a file, output goes as it is. */
function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(stream.isTTY ? printable(text) : text);
}

/** What it printed and its results are shown also when it failed. */
async function follow(invocation: Invocation, started: Run): Promise<void> {
  const { output } = invocation;
  try {
    const { operation, result } = await followModelRun(invocation, started);
    output.succeed({ operation, ...result });
  } finally {
    const result = started.snapshot.result as TaskResult | undefined;
    if (result && !output.json) {
      write(process.stdout, result.stdout);
      write(process.stderr, result.stderr);
      if (Object.keys(result.results).length > 0) write(process.stdout, stringify(result.results, { lineWidth: 0 }));
    }
  }
}

export async function run(
  invocation: Invocation,
  unit: string,
  action: string,
  pairs: string[],
  options: ModelOptions,
): Promise<void> {
  await follow(invocation, await runAction(modelRefOf(options), unit, action, parsePairs(pairs), limitsOf(invocation)));
}

export async function exec(
  invocation: Invocation,
  unit: string,
  command: string[],
  options: ModelOptions & { operator?: boolean },
): Promise<void> {
  const limits = { ...limitsOf(invocation), inOperator: options.operator };
  await follow(invocation, await execInUnit(modelRefOf(options), unit, command, limits));
}
