// What a unit needs from the process that hosts it. Nothing here says which pod that is.
import type { Stdio } from '../../shared/node/process/stdio.ts';
import type { LogLevel } from '../../shared/common/logs.ts';
import type {
  ApplicationRecord,
  HookRun,
  TaskRecord,
  UnitStatusRecord,
  WorkloadStatus,
} from '../../shared/common/models/records.ts';
import type { Downloader } from '../common/fetch-verified.ts';
import type { Bell } from '../engine/bell.ts';
import type { Clock } from '../engine/clock.ts';
import type { RelationStore } from '../relations/relation.ts';
import type { SecretBackend } from '../secrets/secret.ts';
import type { LeaderLease } from './leadership.ts';
import type { MachineLock } from './machine-lock.ts';
import type { OwnPod } from './pod-hooks.ts';
import type { RetryStrategy } from './retry-strategy.ts';
import type { PodSpecText, StampedPodSpec, UnitState } from './unit-state.ts';

export type Log = (level: LogLevel, message: string) => void;

export interface UnitView {
  application: ApplicationRecord;
  dying: boolean;
  /** The application's charm has arrived, so `deployCharm` need not wait. */
  charmReady: boolean;
  /** The address of the unit's pod. */
  address: string | undefined;
  /** Only in a sidecar pod. */
  pod?: OwnPod;
  /** This unit's unfinished tasks, oldest first. */
  tasks: TaskRecord[];
}

export interface Store<Value> {
  load: (signal: AbortSignal) => Promise<Value | undefined>;
  /** Whole or not at all. Fails if anyone else has saved since `load`. */
  save: (value: Value, signal: AbortSignal) => Promise<void>;
  delete: (signal: AbortSignal) => Promise<void>;
}

/** Changes show at once to readers here, and are published in the background. */
export interface StatusBoard {
  unit: (name: string) => UnitStatusRecord;
  units: () => UnitStatusRecord[];
  setUnit: (name: string, change: Partial<UnitStatusRecord>) => void;
  addRun: (name: string, run: HookRun) => void;
  /** The status as the charm set it. */
  application: () => WorkloadStatus;
  setApplication: (status: WorkloadStatus) => void;
  setWorkloadVersion: (version: string) => void;
  /** Resolves once every change so far is published. */
  flush: (signal: AbortSignal) => Promise<void>;
}

export interface PodSpecs {
  current: () => StampedPodSpec | undefined;
  /** Throws an error that names the field. */
  validate: (text: PodSpecText, application: ApplicationRecord) => void;
  /** Does nothing unless the spec's stamp is the newest. */
  commit: (spec: StampedPodSpec, signal: AbortSignal) => Promise<void>;
}

export interface Tasks {
  /** Leaves a finished or deleted task alone, and starts none twice. Tells whether the change was made. */
  update: (id: string, change: Partial<TaskRecord>, signal: AbortSignal) => Promise<boolean>;
}

export interface Launch {
  command: string[];
  env: Record<string, string>;
  stdio: Stdio;
}

/** Somewhere with the unit's charm and working hook commands. Commands start in the charm directory. */
export interface Place {
  /** Resolves to the exit code, once all output is written. */
  run: (launch: Launch, signal: AbortSignal) => Promise<number>;
}

/** A place with its own copy of the charm, to which paths are relative. */
export interface RemotePlace extends Place {
  readFile: (path: string, signal: AbortSignal) => Promise<Buffer | undefined>;
  writeFile: (path: string, contents: Buffer, signal: AbortSignal) => Promise<void>;
}

export interface UnitHost {
  unit: string;
  model: { name: string; uuid: string };
  clock: Clock;
  log: Log;
  view: () => UnitView;
  /** Rings when the view, a relation or a secret has changed. */
  changes: Bell;

  charmDir: string;
  /** Brings `charmDir` up to date, and tells which `charmVersionOf` is there now. */
  deployCharm: (signal: AbortSignal) => Promise<string>;
  /** Where hooks run. */
  local: Place;
  /** Where actions and commands run, if that is somewhere else. */
  workload?: RemotePlace;

  state: Store<UnitState>;
  statuses: StatusBoard;
  secrets: SecretBackend;
  relations: RelationStore;
  tasks: Tasks;
  /** Only for a charm that describes its workload with a pod spec. */
  podSpecs?: PodSpecs;
  lease: LeaderLease;
  leadershipGuaranteeMs: number;
  machineLock: MachineLock;
  retry: RetryStrategy;

  /** Where others reach the application, if it has such an address. */
  serviceAddress: (signal: AbortSignal) => Promise<string | undefined>;
  /** What `credential-get` prints for a trusted application. */
  cloudCredential: () => Promise<unknown>;
  /** A private folder for the files that `resource-get` names. */
  resourcesDir: string;
  /** A file resource, by its hash. */
  download: Downloader;
}
