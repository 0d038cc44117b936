import type { Failure } from './errors.ts';
import type { ModelRef } from './models/views.ts';
import type { Operation } from './requests.ts';

export interface StepState {
  id: string;
  title: string;
  status: 'pending' | 'running' | 'done' | 'failed' | 'cancelled';
  /** Milliseconds since the epoch. */
  startedAt?: number;
  endedAt?: number;
  /** While it runs: what it is waiting for, in plain words. */
  waitingFor?: string;
}

/** `unknown`: whatever watches over it may itself have stopped. */
export const PROCESS_STATES = [
  'starting',
  'healthy',
  'unhealthy',
  'restarting',
  'stopped',
  'failed',
  'unknown',
] as const;

export interface ProcessHealth {
  /** Also the `source` of its log lines. The programs inside a local cluster start with `node/`. */
  name: string;
  state: (typeof PROCESS_STATES)[number];
  restarts: number;
  pid?: number;
  /** Why it is not healthy. */
  detail?: string;
}

export interface Condition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  /** Whether this is the wanted value: `Paused=False` is, `Ready=False` is not. */
  good: boolean;
  reason: string;
  message: string;
}

/** A Cluster API object and what hangs from it, as `clusterctl describe cluster` shows them. */
export interface ConditionNode {
  kind: string;
  name: string;
  /** Its part in the cluster: `Cluster`, `Infrastructure`, `Control plane`. */
  role: string;
  /** `unknown` is never stored: it takes the place of a `ready` that nothing bears out any more. */
  state: 'ready' | 'waiting' | 'deleting' | 'unknown';
  /** Its state in plain words. */
  summary: string;
  conditions: Condition[];
  children: ConditionNode[];
}

/** What the cloud's provider is complaining of. It keeps trying, so the run goes on. */
export interface Trouble {
  /** The object or the controller that reported it, such as `AWSCluster/demo`. */
  source: string;
  /** The provider's own words. */
  message: string;
  remedy: string;
}

/** `interrupted`: its process died without recording an outcome. */
export type RunStatus = 'running' | 'cancelling' | 'succeeded' | 'failed' | 'cancelled' | 'interrupted';

/** All there is to know about one run. */
export interface RunSnapshot {
  id: string;
  /** What it works on: a cluster, or in a model's run the model, application or unit. */
  cluster: string;
  /** Only in a model's run. */
  model?: ModelRef & { server: string };
  operation: Operation;
  status: RunStatus;
  startedAt: number;
  endedAt?: number;
  steps: StepState[];
  processes: ProcessHealth[];
  tree?: ConditionNode;
  /** Shown above all else. It goes when the provider gets past it. */
  trouble?: Trouble;
  failure?: Failure;
  /** Things worth telling the user that did not stop the run. */
  notes: string[];
  /** What it produced, such as an action's results. Never stored, since it may hold secrets. */
  result?: Record<string, unknown>;
}

export type RunEvent =
  | { type: 'step'; step: StepState }
  | { type: 'process'; process: ProcessHealth }
  | { type: 'conditions'; tree: ConditionNode }
  | { type: 'trouble'; trouble: Trouble | undefined }
  | { type: 'note'; text: string };

export function isActive(status: RunStatus): boolean {
  return status === 'running' || status === 'cancelling';
}
