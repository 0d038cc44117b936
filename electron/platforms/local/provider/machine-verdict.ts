import type { HostedStatus } from '../../platform.ts';
import { type Verdict, verdict } from './contract.ts';

/** True, with `type` as its reason, once the machine's API server is ready. */
export function machineVerdict(type: string, { phase, failure, waitingFor }: HostedStatus): Verdict {
  if (failure) return verdict(type, false, 'StartFailed', failure.message);
  if (phase === 'stopped') return verdict(type, false, 'Stopped', 'The cluster is not running');
  if (phase === 'starting')
    return verdict(type, false, 'Starting', `Waiting for ${waitingFor ?? 'the cluster to start'}`);
  return verdict(type, true, type);
}
