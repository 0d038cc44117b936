// Starts a run, and prints it as it goes.
import { InputError } from '../../../shared/common/errors.ts';
import type { OperationRequest } from '../../../shared/common/requests.ts';
import type { ProcessHealth, RunEvent, RunSnapshot, StepState, Trouble } from '../../../shared/common/runs.ts';
import { type RequestOptions, startOperation } from '../../engine/operations.ts';
import { Cancelled } from '../../engine/runs/endings.ts';
import type { Invocation } from '../invocation.ts';
import { type Output, type Piece, Reported } from '../output.ts';
import { secretAsker } from './ask.ts';
import { took } from './times.ts';

function printStep(output: Output, step: StepState): void {
  const { title, status, waitingFor } = step;
  if (status === 'done') output.progress(['green', '  ✓'], ` ${took(step)}`);
  else if (status !== 'running') output.progress(['red', '  ✗'], ` ${status} after ${took(step)}`);
  else if (waitingFor) output.waiting(`    waiting for ${waitingFor}`);
  else output.progress(`› ${title}`);
}

function troubleLines(trouble: Trouble | undefined): Piece[] {
  if (!trouble) return [['dim', '    the provider is past that']];
  return [[['red', 'bold'], `  ! ${trouble.source}:`], ` ${trouble.message}\n    ${trouble.remedy}`];
}

/** A process gets a line only when it is unhealthy, or has recovered. */
export function printHealth(output: Output, { name, state, detail, restarts }: ProcessHealth): void {
  if (state === 'healthy' && restarts > 0) output.progress(`    ${name} is healthy again.`);
  else if (detail && state !== 'failed') output.progress(['yellow', `    ${name} is ${state}. ${detail}`]);
}

function printEvent(output: Output, event: RunEvent): void {
  if (event.type === 'step') printStep(output, event.step);
  else if (event.type === 'process') printHealth(output, event.process);
  else if (event.type === 'trouble') output.progress(...troubleLines(event.trouble));
  else if (event.type === 'note') output.progress(`    ${event.text}`);
}

/** Gives the run's outcome, whatever it is. A refusal before the run is thrown. */
export async function runRequest(
  invocation: Invocation,
  request: OperationRequest,
  options?: RequestOptions,
): Promise<RunSnapshot> {
  const { output, timeoutMs, interrupted } = invocation;
  const run = await startOperation(request, {
    timeoutMs,
    signal: interrupted,
    ask: secretAsker(invocation),
    ...options,
  });
  run.subscribe((_snapshot, event) => {
    if (!event) return;
    output.event(event);
    printEvent(output, event);
  });
  if (interrupted.aborted) run.cancel();
  interrupted.addEventListener('abort', () => run.cancel());
  return run.finished;
}

export function requireSuccess(snapshot: RunSnapshot): RunSnapshot {
  if (snapshot.status === 'cancelled') throw new Cancelled();
  // Whether a repository is needed shows only once the run has looked at the cluster.
  if (snapshot.failure?.code === 'repository-needed')
    throw new InputError(snapshot.failure.code, snapshot.failure.message, snapshot.failure);
  if (snapshot.failure) throw new Reported(snapshot.failure, snapshot.result);
  return snapshot;
}

/** The caller then prints the result with `output.succeed`. */
export const runToSuccess: typeof runRequest = async (...args) => requireSuccess(await runRequest(...args));
