import { formatCount } from '../ui/format.ts';
import { unitNumber } from '../../shared/models/names.ts';
import type { HookRun, UnitStatusRecord, WorkerReport, WorkloadStatus } from '../../shared/models/records.ts';
import { type ApplicationView, type ModelSummary, type VolumeView } from '../../shared/models/views.ts';
import type { Appearance } from '../ui/tone.ts';

const WORKLOAD_APPEARANCE: Record<WorkloadStatus['status'], Appearance> = {
  unknown: { tone: 'idle', label: 'Unknown' },
  maintenance: { tone: 'info', label: 'Maintenance' },
  waiting: { tone: 'info', label: 'Waiting' },
  blocked: { tone: 'warn', label: 'Blocked' },
  active: { tone: 'good', label: 'Active' },
  error: { tone: 'bad', label: 'Error' },
  terminated: { tone: 'idle', label: 'Terminated' },
};

const STARTING: Appearance = { tone: 'info', label: 'Starting' };

export const AGENT_LABELS: Record<UnitStatusRecord['agent']['state'], string> = {
  allocating: 'Allocating',
  executing: 'Executing',
  idle: 'Idle',
  error: 'Failed',
};

export const HOOK_APPEARANCE: Record<HookRun['outcome'], Appearance> = {
  done: { tone: 'good', label: 'Done' },
  failed: { tone: 'bad', label: 'Failed' },
  skipped: { tone: 'idle', label: 'Skipped' },
};

export const WORKER_APPEARANCE: Record<WorkerReport['state'], Appearance> = {
  starting: { tone: 'info', label: 'Starting' },
  started: { tone: 'good', label: 'Started' },
  stopping: { tone: 'warn', label: 'Stopping' },
  stopped: { tone: 'idle', label: 'Stopped' },
};

export interface Standing extends Appearance {
  message: string;
}

export function operatorAppearance({ ready, problem }: { ready: boolean; problem?: string }): Appearance {
  return ready ? { tone: 'good', label: 'Ready' } : { tone: problem ? 'bad' : 'warn', label: 'Not ready' };
}

/** Without an application, it is one that a removed application left. */
export function volumeAppearance({ bound, unit }: VolumeView, application?: ApplicationView): Appearance {
  const { name: shared, wanted, units = [] } = application ?? {};
  const isWanted =
    unit === shared || unitNumber(unit) < (wanted?.scale ?? 0) || units.some(({ name }) => name === unit);
  if (!isWanted) return { tone: 'idle', label: 'Kept' };
  return bound ? { tone: 'good', label: 'Bound' } : { tone: 'info', label: 'Pending' };
}

/** A failed hook hides what the charm last said, and so does a pod that is not there to back it up. */
export function unitStanding({ agent, workload, pod }: UnitStatusRecord): Standing {
  if (agent.state === 'error') return { ...WORKLOAD_APPEARANCE.error, message: agent.message };
  if (workload.status === 'active' && pod?.ready === false)
    return { ...WORKLOAD_APPEARANCE.waiting, message: 'its pod is not ready' };
  if (workload.status === 'unknown' && agent.state !== 'idle') return { ...STARTING, message: agent.message };
  const activity = agent.state === 'executing' ? agent.message : '';
  return { ...WORKLOAD_APPEARANCE[workload.status], message: activity || workload.message };
}

export function applicationStanding({ madeBy, operator, wanted, status, units }: ApplicationView): Standing {
  if (madeBy === 'juju') return { ...operatorAppearance(operator), message: operator.problem ?? '' };
  if (wanted?.dying) return { tone: 'warn', label: 'Removing', message: '' };
  if (operator.problem) return { tone: 'warn', label: 'Operator not ready', message: operator.problem };
  if (wanted?.scale === 0 && units.length === 0) return { tone: 'idle', label: 'No units', message: '' };
  if (!status) return { ...STARTING, message: '' };
  if (status.workload.state === 'failed') return { ...WORKLOAD_APPEARANCE.error, message: status.workload.message };
  if (units.some(({ agent }) => agent.state === 'error')) return { ...WORKLOAD_APPEARANCE.error, message: '' };
  if (status.workload.state === 'rolling' && status.status.status === 'active')
    return { tone: 'info', label: 'Updating', message: '' };
  return { ...WORKLOAD_APPEARANCE[status.status.status], message: status.status.message };
}

/** A model whose operator is well is still not called ready above an application that has failed. */
export function modelAppearance(summary: ModelSummary, applications: ApplicationView[]): Appearance {
  const failed = applications.filter((application) => applicationStanding(application).tone === 'bad').length;
  if (!summary.ready || failed === 0) return operatorAppearance(summary);
  return { tone: 'bad', label: `${formatCount(failed, 'application')} in error` };
}
