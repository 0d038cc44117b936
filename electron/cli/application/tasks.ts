// `slipway app run` and `slipway app exec`.
import { stringify } from 'yaml';
import { execInUnit, runAction, type TaskResult } from '../../engine/models/applications/tasks.ts';
import type { Stdio } from '../../../shared/node/process/stdio.ts';
import type { Run } from '../../engine/runs/run.ts';
import { parsePairs } from '../grammar/pairs.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { Reported } from '../output.ts';
import { followToSuccess } from '../terminal/follow-run.ts';
import { limitsOf } from '../within-limit.ts';
import { CollectedOutput, isInputPiped, printOutput, standardInput } from './task-stdio.ts';

/** What it printed and its results are shown also when it failed. */
async function follow(invocation: Invocation, start: (write: Stdio['write']) => Promise<Run>): Promise<void> {
  const { output } = invocation;
  const collected = new CollectedOutput();
  const started = await start(output.json ? collected.write : printOutput(output));
  try {
    const { operation, result } = await followToSuccess(invocation, started);
    output.succeed({ operation, ...result, ...collected.fields(output) });
  } catch (error) {
    if (!(error instanceof Reported)) throw error;
    throw new Reported(error.failure, { ...error.extra, ...collected.fields(output) });
  } finally {
    const results = (started.snapshot.result as TaskResult | undefined)?.results ?? {};
    if (Object.keys(results).length > 0) output.verbatim(stringify(results, { lineWidth: 0 }));
  }
}

export async function run(
  invocation: Invocation,
  unit: string,
  action: string,
  pairs: string[],
  options: ModelOptions,
): Promise<void> {
  const [model, params] = [modelRefOf(options), parsePairs('An action', pairs)];
  await follow(invocation, (write) => runAction(model, unit, action, params, { ...limitsOf(invocation), write }));
}

export async function exec(
  invocation: Invocation,
  unit: string,
  command: string[],
  options: ModelOptions & { operator?: boolean },
): Promise<void> {
  const input = { bytes: standardInput, isPiped: isInputPiped };
  const how = { ...limitsOf(invocation), inOperator: options.operator, input };
  await follow(invocation, (write) => execInUnit(modelRefOf(options), unit, command, { ...how, write }));
}
