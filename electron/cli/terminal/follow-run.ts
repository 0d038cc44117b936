// Prints a run as it goes, and its outcome.
import type { ClusterSummary } from '../../../shared/clusters.ts';
import { InputError } from '../../../shared/errors.ts';
import type { Operation, RunEvent, RunSnapshot, StepState } from '../../../shared/runs.ts';
import { shellWord } from '../../../shared/shell.ts';
import type { RunOptions } from '../../clusters/begin.ts';
import { ClusterStore } from '../../clusters/store.ts';
import { summarise } from '../../clusters/summary.ts';
import { Cancelled } from '../../runs/endings.ts';
import type { Run } from '../../runs/run.ts';
import { secretAsker } from './ask.ts';
import { healthLine } from './health-line.ts';
import type { Invocation } from '../invocation.ts';
import { type Output, printable, Reported } from '../output.ts';

function stepLine(output: Output, { title, status, waitingFor, startedAt = 0, endedAt = 0 }: StepState): string {
  if (status === 'running')
    return waitingFor ? output.style('dim', `    waiting for ${printable(waitingFor)}`) : `› ${title}`;
  const seconds = `${((endedAt - startedAt) / 1000).toFixed(1)} s`;
  return status === 'done'
    ? `  ${output.style('green', '✓')} ${seconds}`
    : `  ${output.style('red', '✗')} ${status} after ${seconds}`;
}

function lineFor(output: Output, event: RunEvent): string | undefined {
  if (event.type === 'step') return stepLine(output, event.step);
  if (event.type === 'process') return healthLine(output, event.process);
  if (event.type === 'trouble') {
    if (!event.trouble) return output.style('dim', '    the provider is past that');
    const { source, message, remedy } = event.trouble;
    return `  ${output.style(['red', 'bold'], `! ${source}:`)} ${printable(message)}\n    ${remedy}`;
  }
  return event.type === 'note' ? `    ${printable(event.text)}` : undefined;
}

function closingWords(operation: Operation, { name, cloud, kubeconfig = '' }: ClusterSummary): string | undefined {
  if (operation === 'stop') return `"${name}" is stopped. Its data is kept.`;
  if (operation === 'load') return undefined;
  const use = `To use it:\n  export KUBECONFIG=${shellWord(kubeconfig)}`;
  if (!cloud) return `"${name}" is running. ${use}`;
  const idle = `Nothing reconciles "${name}" while its system is stopped: \`slipway cluster reconcile ${name}\` runs it, and \`slipway cluster move\` hands it over.`;
  if (operation === 'reconcile') return idle;
  return `${idle}\n"${name}" is ready. ${use}`;
}

export function printUntilFinished({ output, interrupted }: Invocation, run: Run): Promise<RunSnapshot> {
  run.subscribe((_snapshot, event) => {
    if (!event) return;
    output.event(event);
    const line = lineFor(output, event);
    if (line) output.progress(line);
  });
  if (interrupted.aborted) run.cancel();
  interrupted.addEventListener('abort', () => run.cancel());
  return run.finished;
}

/** Throws unless the run succeeds. The caller then prints the result with `output.succeed`. */
export async function followModelRun(invocation: Invocation, run: Run): Promise<RunSnapshot> {
  const snapshot = await printUntilFinished(invocation, run);
  if (snapshot.status === 'cancelled') throw new Cancelled();
  // Whether a repository is needed shows only once the run has looked at the cluster.
  if (snapshot.failure?.code === 'repository-needed')
    throw new InputError(snapshot.failure.code, snapshot.failure.message, snapshot.failure);
  if (snapshot.failure) throw new Reported(snapshot.failure, snapshot.result);
  return snapshot;
}

export function runOptions(invocation: Invocation): RunOptions {
  return { timeoutMs: invocation.timeoutMs, ask: secretAsker(invocation) };
}

export async function followRun(invocation: Invocation, run: Run): Promise<void> {
  const { output } = invocation;
  const { cluster: name, operation, status, failure, notes, result } = await printUntilFinished(invocation, run);
  if (failure?.problems) throw new InputError(failure.code, failure.message, failure);
  if (status === 'succeeded' && operation === 'delete') {
    const words = result?.setAside
      ? `"${name}" is forgotten here, but not deleted in its cloud.`
      : `"${name}" is deleted.`;
    return output.succeed({ name, operation, notes, ...result }, words);
  }
  const cluster = await summarise(new ClusterStore(name));
  const cost = cluster.cloud?.mayCost ? ' What it has in its cloud costs money meanwhile.' : '';
  const next =
    cluster.unfinished && cluster.unfinished === operation
      ? `\`slipway cluster resume ${name}\` carries on; \`slipway cluster delete ${name}\` removes it.${cost}`
      : undefined;
  if (status === 'cancelled') throw new Cancelled(next);
  if (failure) throw new Reported({ ...failure, remedy: next ? `${failure.remedy}\n${next}` : failure.remedy });
  output.succeed({ name, operation, notes, cluster }, closingWords(operation, cluster));
}
