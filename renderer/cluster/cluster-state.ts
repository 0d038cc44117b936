import type { ClusterState, ClusterSummary, PodSummary } from '../../shared/common/clusters.ts';
import { describeRun } from '../../shared/common/operations.ts';
import type { Appearance, Tone } from '../ui/tone.ts';

const NOT_THERE = new Set(['create', 'creating', 'delete', 'deleting']);

export const STATE_APPEARANCE: Record<ClusterState, Appearance> = {
  creating: { tone: 'busy', label: 'Creating' },
  starting: { tone: 'busy', label: 'Starting' },
  running: { tone: 'good', label: 'Running' },
  degraded: { tone: 'warn', label: 'Degraded' },
  stopping: { tone: 'busy', label: 'Stopping' },
  stopped: { tone: 'idle', label: 'Stopped' },
  deleting: { tone: 'busy', label: 'Deleting' },
  // Not green, since nothing watches whether it still runs.
  provisioned: { tone: 'info', label: 'Provisioned' },
  replacing: { tone: 'busy', label: 'Replacing a machine' },
  scaling: { tone: 'busy', label: 'Scaling' },
  upgrading: { tone: 'busy', label: 'Upgrading' },
  renewing: { tone: 'busy', label: 'Renewing' },
  reconciling: { tone: 'info', label: 'Reconciling' },
  moving: { tone: 'busy', label: 'Moving' },
  moved: { tone: 'idle', label: 'Moved' },
  interrupted: { tone: 'warn', label: 'Interrupted' },
  failed: { tone: 'bad', label: 'Failed' },
  unreadable: { tone: 'bad', label: 'Unreadable' },
};

/** Whether the cluster's API server should be answering. */
export function isUp({ state, machines, kubeconfig, unfinished }: ClusterSummary): boolean {
  if (machines) return kubeconfig !== undefined && ![unfinished, state].some((one) => one && NOT_THERE.has(one));
  return state === 'running' || state === 'degraded';
}

/** One sentence on a state that its label does not explain. */
export function explainState(cluster: ClusterSummary): string | undefined {
  const { name, state, failure, unfinished = 'create', processes, busy, cloud } = cluster;
  if (busy?.operation === 'add-addon') return 'Adding an add-on…';
  if (busy?.operation === 'remove-addon') return 'Removing an add-on…';
  switch (state) {
    case 'failed':
    case 'unreadable':
      return failure?.message;
    case 'interrupted':
      return `${describeRun({ operation: unfinished, cluster: name })} did not finish. ${unfinished === 'delete' ? 'Delete' : 'Resume'} finishes the job.${cloud?.mayCost ? ' Meanwhile it may cost money.' : ''}`;
    case 'provisioned':
      return cluster.machines?.hosts ? undefined : 'Nothing reconciles it while Cluster API is stopped.';
    case 'moved':
      return cloud?.movedTo && `Moved to ${cloud.movedTo}.`;
    case 'degraded': {
      const unhealthy = processes
        .filter((process) => process.state !== 'healthy' && process.state !== 'unknown')
        .map(({ name }) => name);
      return unhealthy.length > 0 ? `Not healthy: ${unhealthy.join(', ')}.` : 'One of its programs is not healthy.';
    }
    default:
      return busy?.operation === 'load' ? 'Loading an image…' : undefined;
  }
}

export function podTone({ status, readyContainers, containers }: PodSummary): Tone {
  if (status === 'Running') return readyContainers === containers ? 'good' : 'warn';
  if (/^(Completed|Succeeded|Terminating|Unknown)$/.test(status)) return 'idle';
  return /Err|BackOff|Failed|Invalid|Killed|Evicted|ExitCode|Signal/.test(status) ? 'bad' : 'info';
}
