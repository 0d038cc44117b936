// `slipway app run` and `slipway app exec`.
import { stringify } from 'yaml';
import { execInUnit, runAction, type TaskResult } from '../../models/applications/tasks.ts';
import type { Run } from '../../runs/run.ts';
import { parsePairs } from '../grammar/pairs.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { followToSuccess } from '../terminal/follow-run.ts';
import { limitsOf } from '../within-limit.ts';

/** What it printed and its results are shown also when it failed. */
async function follow(invocation: Invocation, started: Run): Promise<void> {
  const { output } = invocation;
  try {
    const { operation, result } = await followToSuccess(invocation, started);
    output.succeed({ operation, ...result });
  } finally {
    const result = started.snapshot.result as TaskResult | undefined;
    if (result) {
      output.verbatim(result.stdout);
      output.verbatim(result.stderr, process.stderr);
      if (Object.keys(result.results).length > 0) output.verbatim(stringify(result.results, { lineWidth: 0 }));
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
  await follow(
    invocation,
    await runAction(modelRefOf(options), unit, action, parsePairs('An action', pairs), limitsOf(invocation)),
  );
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
