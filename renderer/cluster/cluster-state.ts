import type { ClusterState, ClusterSummary } from '../../shared/clusters.ts';
import type { Appearance } from '../ui/tone.ts';

export const STATE_APPEARANCE: Record<ClusterState, Appearance> = {
  creating: { tone: 'busy', label: 'Creating' },
  starting: { tone: 'busy', label: 'Starting' },
  running: { tone: 'good', label: 'Running' },
  degraded: { tone: 'warn', label: 'Degraded' },
  stopping: { tone: 'busy', label: 'Stopping' },
  stopped: { tone: 'idle', label: 'Stopped' },
  deleting: { tone: 'busy', label: 'Deleting' },
  interrupted: { tone: 'warn', label: 'Interrupted' },
  failed: { tone: 'bad', label: 'Failed' },
  unreadable: { tone: 'bad', label: 'Unreadable' },
};

export function isUp({ state }: ClusterSummary): boolean {
  return state === 'running' || state === 'degraded';
}

/** One sentence on a state that its label does not explain. */
export function explainState({ state, failure, unfinished, processes, busy }: ClusterSummary): string | undefined {
  switch (state) {
    case 'failed':
    case 'unreadable':
      return failure?.message;
    case 'interrupted':
      return `${unfinished === 'delete' ? 'Deleting' : 'Creating'} it did not finish. Resume finishes the job.`;
    case 'degraded': {
      const ailing = processes.filter((process) => process.state !== 'healthy').map(({ name }) => name);
      return ailing.length > 0 ? `Not healthy: ${ailing.join(', ')}.` : 'One of its programs is not healthy.';
    }
    default:
      return busy?.operation === 'load' ? 'Loading an image…' : undefined;
  }
}
