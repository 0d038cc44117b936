import type { ConditionNode, ProcessHealth, RunStatus, StepState } from '../../shared/common/runs.ts';
import type { Appearance } from '../ui/tone.ts';

export const RUN_APPEARANCE: Record<RunStatus, Appearance> = {
  running: { tone: 'busy', label: 'In progress' },
  cancelling: { tone: 'busy', label: 'Cancelling' },
  succeeded: { tone: 'good', label: 'Done' },
  failed: { tone: 'bad', label: 'Failed' },
  cancelled: { tone: 'warn', label: 'Cancelled' },
  interrupted: { tone: 'warn', label: 'Interrupted' },
};

export const STEP_APPEARANCE: Record<StepState['status'], Appearance> = {
  pending: { tone: 'idle', label: 'Not started' },
  running: { tone: 'busy', label: 'In progress' },
  done: { tone: 'good', label: 'Done' },
  failed: { tone: 'bad', label: 'Failed' },
  cancelled: { tone: 'warn', label: 'Cancelled' },
};

export const PROCESS_APPEARANCE: Record<ProcessHealth['state'], Appearance> = {
  starting: { tone: 'info', label: 'Starting' },
  healthy: { tone: 'good', label: 'Healthy' },
  unhealthy: { tone: 'warn', label: 'Unhealthy' },
  restarting: { tone: 'warn', label: 'Restarting' },
  stopped: { tone: 'idle', label: 'Stopped' },
  unknown: { tone: 'idle', label: 'Unknown' },
  failed: { tone: 'bad', label: 'Failed' },
};

export const OBJECT_APPEARANCE: Record<ConditionNode['state'], Appearance> = {
  ready: { tone: 'good', label: 'Ready' },
  waiting: { tone: 'idle', label: 'Waiting' },
  deleting: { tone: 'warn', label: 'Deleting' },
  unknown: { tone: 'idle', label: 'Unknown' },
};
