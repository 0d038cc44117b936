// What the desktop and the agents tell each other through Kubernetes objects in a model's namespace.
// Each record is JSON under RECORD_KEY, has one writer, and is found by its labels.
import * as z from 'zod/mini';
import { CharmInfo, ConfigValue } from './charm.ts';
import { unitNumber } from './names.ts';

export const RECORD_FORMAT = 1;
export const RECORD_KEY = 'record.json';
export const RECORD_LABEL = 'slipway.io/record';
/** On every object that belongs to an application, whoever made it. */
export const APPLICATION_LABEL = 'slipway.io/application';

/** For each value of RECORD_LABEL: the kind that holds it, and its name. */
export const RECORDS = {
  application: { kind: 'Secret', name: (app: string): string => `${app}.application` },
  'application-status': { kind: 'ConfigMap', name: (app: string): string => `${app}.status` },
  'unit-status': { kind: 'ConfigMap', name: (app: string, unit: number): string => `${app}.unit-${unit}.status` },
  task: { kind: 'Secret', name: (app: string, id: string): string => `${app}.task-${id}` },
} as const;

const format = z.literal(RECORD_FORMAT);

/** What the user wants. Written by the desktop; a Secret, since config and resources may hold passwords. */
export const ApplicationRecord = z.object({
  format,
  name: z.string(),
  /** Goes up with every change. Statuses say which one they have caught up with. */
  revision: z.int(),
  /** `dying`: the operator removes every unit and what the pod spec made, then reports `removed`. */
  life: z.enum(['alive', 'dying']),
  /** `modifiedVersion` goes up with each refresh, also one that changes only resources. */
  charm: z.object({ sha256: z.string(), modifiedVersion: z.int(), info: CharmInfo }),
  /** Only what the user set. */
  config: z.record(z.string(), ConfigValue),
  resources: z.record(
    z.string(),
    z.object({ registrypath: z.string(), username: z.optional(z.string()), password: z.optional(z.string()) }),
  ),
  /** File resources. The model operator keeps each under its hash, as it does charms. */
  files: z._default(
    z.record(z.string(), z.object({ sha256: z.string(), size: z.int(), path: z.optional(z.string()) })),
    {},
  ),
  /** What the user chose for a storage, over the charm's defaults. */
  storage: z._default(
    z.record(
      z.string(),
      z.object({ size: z.optional(z.string()), storageClass: z.optional(z.string()), count: z.optional(z.int()) }),
    ),
    {},
  ),
  /** The image that hooks run on, if the user named one. */
  baseImage: z.optional(z.string()),
  /** Where the charm came from, for a refresh and for a bundle. */
  origin: z.optional(
    z.union([
      z.object({ path: z.string() }),
      z.object({
        charmhub: z.string(),
        channel: z.string(),
        revision: z.int(),
        /** The revisions of the resources that the store supplied. */
        resources: z.optional(z.record(z.string(), z.int())),
      }),
    ]),
  ),
  /** The units are numbered from 0. */
  scale: z.int(),
  trust: z.boolean(),
  updateStatusIntervalMs: z.int(),
  retryHooks: z.boolean(),
  /** By unit name. Each is acted on once: `id` tells a new request from an old one. */
  resolutions: z.record(z.string(), z.object({ id: z.string(), mode: z.enum(['retry', 'skip']) })),
  /** Skip failed hooks while removing. */
  force: z.boolean(),
});
export type ApplicationRecord = z.infer<typeof ApplicationRecord>;

/** Whether the user no longer wants that unit. */
export function isUnitDying(unit: string, { life, scale }: ApplicationRecord): boolean {
  return life === 'dying' || unitNumber(unit) >= scale;
}

export const WorkloadStatus = z.object({
  status: z.enum(['unknown', 'maintenance', 'waiting', 'blocked', 'active', 'error', 'terminated']),
  message: z.string(),
  /** Milliseconds since the epoch, as every time here. */
  since: z.number(),
});
export type WorkloadStatus = z.infer<typeof WorkloadStatus>;

export const WorkerReport = z.object({
  name: z.string(),
  state: z.enum(['starting', 'started', 'stopping', 'stopped']),
  inputs: z.array(z.string()),
  error: z.optional(z.string()),
  startCount: z.int(),
});
export type WorkerReport = z.infer<typeof WorkerReport>;

/** Written by the application's operator, or by a sidecar charm's leader. */
export const ApplicationStatusRecord = z.object({
  format,
  name: z.string(),
  observedRevision: z.int(),
  /** The version of the agent that is running. */
  agentVersion: z.string(),
  status: WorkloadStatus,
  /** What the charm set, which `status` hides while the operator has something to say itself. */
  charmStatus: z.optional(WorkloadStatus),
  workloadVersion: z.string(),
  leader: z.optional(z.string()),
  /** `none`: no pod spec yet. `rolling`: its pods do not all run the latest spec yet. `failed`: see `message`. */
  workload: z.object({ state: z.enum(['none', 'rolling', 'ready', 'failed']), message: z.string() }),
  engine: z.array(WorkerReport),
  removed: z.boolean(),
});
export type ApplicationStatusRecord = z.infer<typeof ApplicationStatusRecord>;

export const HookRun = z.object({
  /** `install`, or `action:backup`. */
  name: z.string(),
  startedAt: z.number(),
  durationMs: z.number(),
  outcome: z.enum(['done', 'failed', 'skipped']),
  /** The last lines of a run that failed. */
  logTail: z.optional(z.array(z.string())),
});
export type HookRun = z.infer<typeof HookRun>;

/** Written by the agent that runs the unit, and deleted with the unit. */
export const UnitStatusRecord = z.object({
  format,
  /** `web/0`. */
  name: z.string(),
  /** Every hook that this revision of the application called for has run. */
  observedRevision: z.int(),
  /** The `relationsDigest` when the unit was last idle. Absent until then, or if the agent predates relations. */
  observedRelations: z.optional(z.string()),
  agent: z.object({ state: z.enum(['allocating', 'executing', 'idle', 'error']), message: z.string() }),
  /** As the charm set it. */
  workload: WorkloadStatus,
  pod: z.optional(
    z.object({ name: z.string(), uid: z.optional(z.string()), address: z.optional(z.string()), ready: z.boolean() }),
  ),
  ports: z.array(z.string()),
  /** The most recent, oldest first. */
  history: z.array(HookRun),
});
export type UnitStatusRecord = z.infer<typeof UnitStatusRecord>;

/** An action or a command. The desktop makes it, sets `cancelled` and deletes it; the operator writes the rest. */
export const TaskRecord = z.object({
  format,
  id: z.string(),
  unit: z.string(),
  request: z.union([
    z.object({ action: z.string(), params: z.record(z.string(), z.unknown()) }),
    z.object({ command: z.array(z.string()), inOperator: z.boolean() }),
  ]),
  /** Its caller is connected to the agent and takes its output there, so `stdout` and `stderr` stay empty. */
  attached: z.optional(z.boolean()),
  cancelled: z.boolean(),
  state: z.enum(['pending', 'running', 'completed', 'failed']),
  /** From `action-log`. */
  log: z.array(z.string()),
  results: z.record(z.string(), z.unknown()),
  /** From `action-fail`, or why it could not be run. */
  message: z.string(),
  exitCode: z.optional(z.int()),
  stdout: z.string(),
  stderr: z.string(),
});
export type TaskRecord = z.infer<typeof TaskRecord>;
