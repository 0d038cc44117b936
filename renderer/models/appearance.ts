import type { HookRun, WorkerReport, WorkloadStatus } from '../../shared/common/models/records.ts';
import type { ApplicationView, ModelOverview, UnitView } from '../../shared/common/models/views.ts';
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

export const AGENT_LABELS: Record<UnitView['agent']['state'], string> = {
  allocating: 'Allocating',
  executing: 'Executing',
  idle: 'Idle',
  error: 'Failed',
  lost: 'Lost',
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

export function unitStanding({ agent, workload }: UnitView): Standing {
  const isStarting = workload.status === 'unknown' && (agent.state === 'allocating' || agent.state === 'executing');
  if (isStarting) return { ...STARTING, message: agent.message };
  const activity = agent.state === 'executing' ? agent.message : '';
  return { ...WORKLOAD_APPEARANCE[workload.status], message: activity || workload.message };
}

export function applicationStanding({ madeBy, operator, wanted, standing, units }: ApplicationView): Standing {
  if (madeBy === 'juju') return { ...operatorAppearance(operator), message: operator.problem ?? '' };
  if (wanted?.dying) return { tone: 'warn', label: 'Removing', message: '' };
  if (wanted?.scale === 0 && units.length === 0 && standing.status === 'unknown')
    return { tone: 'idle', label: 'No units', message: '' };
  return { ...WORKLOAD_APPEARANCE[standing.status], message: standing.message };
}

export function modelAppearance({ standing: { status, message } }: Pick<ModelOverview, 'standing'>): Appearance {
  return { tone: WORKLOAD_APPEARANCE[status].tone, label: message.charAt(0).toUpperCase() + message.slice(1) };
}
