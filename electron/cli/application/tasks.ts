// `slipway app run` and `slipway app exec`.
import { stringify } from 'yaml';
import type { OperationRequest } from '../../../shared/common/requests.ts';
import type { TaskOptions, TaskResult } from '../../engine/models/applications/tasks.ts';
import { parsePairs } from '../grammar/pairs.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { Reported } from '../output.ts';
import { requireSuccess, runRequest } from '../terminal/follow-run.ts';
import { CollectedOutput, isInputPiped, printOutput, standardInput } from './task-stdio.ts';

/** A task's output and results are shown even if it fails. */
async function follow(invocation: Invocation, request: OperationRequest, input?: TaskOptions['input']): Promise<void> {
  const { output } = invocation;
  const collected = new CollectedOutput();
  const write = output.json ? collected.write : printOutput(output);
  const ended = await runRequest(invocation, request, { input, write });
  try {
    const { operation, result } = requireSuccess(ended);
    output.succeed({ operation, ...result, ...collected.fields(output) });
  } catch (error) {
    if (!(error instanceof Reported)) throw error;
    throw new Reported(error.failure, { ...error.extra, ...collected.fields(output) });
  } finally {
    const results = (ended.result as TaskResult | undefined)?.results ?? {};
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
  const [ref, params] = [modelRefOf(options), parsePairs('An action', pairs)];
  await follow(invocation, { operation: 'run-action', ref, unit, action, params });
}

export async function exec(
  invocation: Invocation,
  unit: string,
  command: string[],
  options: ModelOptions & { operator?: boolean },
): Promise<void> {
  const request = { operation: 'exec', ref: modelRefOf(options), unit, command, inOperator: options.operator } as const;
  await follow(invocation, request, { bytes: standardInput, isPiped: isInputPiped });
}
