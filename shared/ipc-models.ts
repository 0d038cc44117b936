// The part of the window's contract that is about models. A path in any input must be one that the user picked.
import { z } from 'zod';
import type { LogBatch } from './log-batch.ts';
import { LOG_LEVELS } from './logs.ts';
import type { CharmInfo } from './models/charm.ts';
import type { UpgradePlan } from './models/upgrade.ts';
import type { KubeContext, ModelSummary, ModelView } from './models/views.ts';
import type { RunSnapshot } from './runs.ts';

const nothing = z.undefined();
const text = z.string().max(10_000);
const flag = z.boolean();
const name = z.string().regex(/^[a-z0-9][a-z0-9-]{0,62}$/);
const unit = z.string().regex(/^[a-z][a-z0-9-]{0,62}\/\d{1,9}$/);
const values = z.record(text, z.string().max(1_000_000));

const target = z.union([
  z.strictObject({ cluster: name }),
  z.strictObject({ kubeconfig: text.optional(), context: text.optional() }),
]);
const ref = z.strictObject({ target, model: name });
const ownRun = z.strictObject({ id: text });

const charmSettings = {
  application: name,
  charm: text,
  config: values,
  resources: z.record(
    text,
    z.strictObject({ registrypath: text, username: text.optional(), password: text.optional() }),
  ),
  trust: flag,
};

const upgrade = z.strictObject({
  operation: z.literal('upgrade'),
  /** Absent: the model operator. */
  application: name.optional(),
  version: text,
  force: flag,
  base: text.optional(),
});

const request = z.discriminatedUnion('operation', [
  z.strictObject({
    operation: z.literal('add-model'),
    repository: text.optional(),
    credentials: z.strictObject({ username: text, password: text }).optional(),
    skipPush: flag,
    storageClass: text.optional(),
  }),
  z.strictObject({ operation: z.literal('remove-model'), force: flag }),
  z.strictObject({ operation: z.literal('deploy'), ...charmSettings, units: z.int() }),
  z.strictObject({ operation: z.literal('refresh'), ...charmSettings }),
  z.strictObject({
    operation: z.literal('configure'),
    application: name,
    set: values,
    reset: z.array(text),
    trust: flag,
  }),
  z.strictObject({ operation: z.literal('scale'), application: name, units: z.int() }),
  z.strictObject({ operation: z.literal('remove-app'), application: name, force: flag, keepStorage: flag }),
  z.strictObject({ operation: z.literal('run-action'), unit, action: text, params: values }),
  z.strictObject({ operation: z.literal('resolve'), unit, skip: flag }),
  upgrade,
]);

/** Everything that the window can do to a model. Each starts one run. */
export type ModelRequest = z.infer<typeof request>;
export type RequestFor<Operation extends ModelRequest['operation']> = Extract<ModelRequest, { operation: Operation }>;

export const modelCallInputs = {
  'contexts.list': nothing,
  'contexts.open': nothing,
  'target.locate': target,
  'models.list': target,
  'charm.examples': nothing,
  'charm.pick': z.strictObject({ kind: z.enum(['file', 'folder']) }),
  'charm.read': z.strictObject({ path: text }),
  'model.check': request,
  'model.plan': z.strictObject({ ref, request: upgrade }),
  'model.run': z.strictObject({ ref, request }),
  'model.retry': ownRun,
  'model.cancel': ownRun,
  'model.saveLog': z.strictObject({
    ref,
    filter: z.strictObject({ sources: z.array(text).max(1000), level: z.enum(LOG_LEVELS), text }),
  }),
} satisfies Record<keyof ModelCallOutputs, z.ZodType>;

export interface ModelCallOutputs {
  /** Those of kubectl's own kubeconfig, then those of each file that the user has opened. */
  'contexts.list': ContextSource[];
  'contexts.open': ContextSource | undefined;
  /** Reads files only. */
  'target.locate': { server: string; isLocal: boolean };
  'models.list': ModelSummary[];
  'charm.examples': PickedCharm[];
  'charm.pick': PickedCharm | undefined;
  'charm.read': PickedCharm;
  /** Fails if the request is wrong in a way that shows without a cluster. */
  'model.check': void;
  'model.plan': UpgradePlan;
  'model.run': RunSnapshot;
  'model.retry': RunSnapshot;
  'model.cancel': void;
  'model.saveLog': string | undefined;
}

export const modelTopicInputs = {
  modelRuns: nothing,
  model: ref,
  modelLogs: z.strictObject({ ref, since: z.number() }),
} satisfies Record<keyof ModelTopicValues, z.ZodType>;

export interface ModelTopicValues {
  /** The recent runs that this app started on any model, oldest first. */
  modelRuns: RunSnapshot[];
  model: ModelView;
  modelLogs: LogBatch;
}

export interface ContextSource {
  /** Absent: `$KUBECONFIG`, or `~/.kube/config`. */
  kubeconfig?: string;
  contexts: KubeContext[];
  /** Why it cannot be read. */
  problem?: string;
}

export interface PickedCharm {
  path: string;
  info: CharmInfo;
}
