import type { HostStatus } from '../../../electron/engine/platforms/platform.ts';
import { type Condition, condition } from '../../contract.ts';

export const FINALIZER = 'local.cluster.x-k8s.io/cleanup';

/** True, with `type` as its reason, once the machine's API server answers. */
export function machineCondition(type: string, { phase, failure }: HostStatus): Condition {
  if (failure) return condition(type, false, 'StartFailed', failure.message);
  if (phase === 'stopped') return condition(type, false, 'Stopped', 'The cluster is not running');
  // One message for the whole start: each new one would cost core a round of its own.
  if (phase === 'starting') return condition(type, false, 'Starting', 'Waiting for the cluster’s API server');
  return condition(type, true, type);
}
