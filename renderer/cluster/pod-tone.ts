import type { PodSummary } from '../../shared/common/clusters.ts';
import type { Tone } from '../ui/tone.ts';

export function podTone({ status, readyContainers, containers }: PodSummary): Tone {
  if (status === 'Running') return readyContainers === containers ? 'good' : 'warn';
  if (/^(Completed|Succeeded|Terminating|Unknown)$/.test(status)) return 'idle';
  return /Err|BackOff|Failed|Invalid|Killed|Evicted|ExitCode|Signal/.test(status) ? 'bad' : 'info';
}
