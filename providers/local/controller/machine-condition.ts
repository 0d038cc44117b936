import type { HostStatus } from '../../../electron/engine/platforms/platform.ts';
import { type Verdict, verdict } from './contract.ts';

/** True, with `type` as its reason, once the machine's API server answers. */
export function machineVerdict(type: string, { phase, failure }: HostStatus): Verdict {
  if (failure) return verdict(type, false, 'StartFailed', failure.message);
  if (phase === 'stopped') return verdict(type, false, 'Stopped', 'The cluster is not running');
  // One message for the whole start: each new one would cost core a round of its own.
  if (phase === 'starting') return verdict(type, false, 'Starting', 'Waiting for the cluster’s API server');
  return verdict(type, true, type);
}
