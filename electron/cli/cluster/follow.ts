// The outcome of a run on a cluster, with what to do next.
import {
  type DeletionReport,
  describeLeftover,
  listed,
  reportWording,
  type VolumeChoice,
} from '../../../shared/common/cluster-contents.ts';
import type { ClusterSummary } from '../../../shared/common/clusters.ts';
import { InputError } from '../../../shared/common/errors.ts';
import type { Operation, OperationRequest } from '../../../shared/common/requests.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { ClusterStore } from '../../engine/clusters/store.ts';
import { summarise } from '../../engine/clusters/summary.ts';
import type { RequestOptions } from '../../engine/operations.ts';
import { Cancelled } from '../../engine/runs/endings.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import type { Invocation } from '../invocation.ts';
import { Reported } from '../output.ts';
import { runRequest } from '../terminal/follow-run.ts';

function closingWords(operation: Operation, cluster: ClusterSummary): string | undefined {
  const { name, machines, unfinished, kubeconfig = '' } = cluster;
  if (operation === 'clean-host') return `The host is clean, and a spare of "${name}".`;
  if (operation === 'replace')
    return unfinished
      ? `The machine is replaced. \`slipway cluster resume ${name}\` finishes the ${unfinished.replace('-cluster', '')}.`
      : `The machine is replaced. \`slipway cluster machines ${name}\` shows them all.`;
  if (operation === 'stop') return `"${name}" is stopped. Its data is kept.`;
  if (operation === 'load') return undefined;
  const use = `To use it:\n  export KUBECONFIG=${shellWord(kubeconfig)}`;
  if (!machines) return `"${name}" is running. ${use}`;
  const idle = `Nothing reconciles "${name}" while its system is stopped: \`slipway cluster reconcile ${name}\` runs it, and \`slipway cluster move\` hands it over.`;
  // Nothing would replace one of the user's own hosts anyway.
  if (machines.hosts) return `"${name}" is ready. ${use}`;
  if (operation === 'reconcile') return idle;
  return `${idle}\n"${name}" is ready. ${use}`;
}

export function storageOf({ keepStorage, destroyStorage }: StorageOptions): VolumeChoice | undefined {
  if (keepStorage) return 'keep';
  return destroyStorage ? 'destroy' : undefined;
}

function describeDeletion(name: string, report: Partial<DeletionReport> = {}): string {
  const { left = [], unchecked } = report;
  const wording = reportWording(report);
  return [
    `"${name}" is deleted.`,
    ...listed(`${wording.left}:`, left.map(describeLeftover)),
    ...(unchecked ? [`${unchecked} ${wording.unchecked}`] : []),
  ].join('\n');
}

async function reportMove({ output }: Invocation, run: RunSnapshot): Promise<void> {
  const { cluster: name, operation, status, failure, notes } = run;
  const cluster = await summarise(new ClusterStore(name));
  const next = cluster.unfinished
    ? `\`slipway cluster resume ${name}\` finishes the move; \`slipway cluster move ${name} --back\` manages it here.`
    : 'Nothing was moved.';
  if (status === 'cancelled') throw new Cancelled(next);
  if (failure) {
    const told = { ...failure, remedy: `${failure.remedy}\n${next}` };
    throw failure.code === 'move-refused'
      ? new InputError(told.code, told.message, told)
      : new Reported(told, { notes });
  }
  const manager = cluster.state === 'moved' ? cluster.machines?.movedTo : 'this workstation';
  output.succeed({ name, operation, notes, cluster }, `"${name}" is now managed by ${manager}.`);
}

export async function runOnCluster(
  invocation: Invocation,
  request: OperationRequest,
  options?: RequestOptions,
): Promise<void> {
  const { output } = invocation;
  const run = await runRequest(invocation, request, options);
  const { cluster: name, operation, status, failure, notes, result } = run;
  if (operation === 'move') return reportMove(invocation, run);
  if (failure?.problems) throw new InputError(failure.code, failure.message, failure);
  if (status === 'succeeded' && operation === 'delete') {
    const words = result?.setAside ? `"${name}" is forgotten here, but not deleted.` : describeDeletion(name, result);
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
