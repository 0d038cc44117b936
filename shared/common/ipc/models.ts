// The part of the window's contract that is about models. A path in any input must be one that the user picked.
import * as z from 'zod';
import type { BundlePlan } from '../models/bundle.ts';
import type { CharmInfo } from '../models/charm.ts';
import type { StoreCharm, StoreCharmDetails } from '../models/charmhub.ts';
import type { ForwardView } from '../models/forward.ts';
import type { RelationDataView } from '../models/relations.ts';
import type { RemovalPreview } from '../models/removal.ts';
import type { UpgradePlan } from '../models/upgrade.ts';
import type { ModelSummary, ModelView } from '../models/views.ts';
import type { KubeContext } from '../clusters.ts';
import type { RunSnapshot } from '../runs.ts';
import { logFilter, name, nothing, text } from './inputs.ts';

const flag = z.boolean();
const unit = z.string().regex(/^[a-z][a-z0-9-]{0,62}\/\d{1,9}$/);
const values = z.record(text, z.string().max(1_000_000));

const target = z.union([
  z.strictObject({ cluster: name }),
  z.strictObject({ kubeconfig: text.optional(), context: text.optional() }),
]);
export const ref = z.strictObject({ target, model: name });
const ownRun = z.strictObject({ id: text });
const opened = z.strictObject({ ref, application: name });
/** The uids of what the user was shown, and agreed to lose. */
const named = z.array(text);
const storeName = z.string().regex(/^[a-z][a-z0-9-]{0,127}$/);
/** Each is `APP:ENDPOINT`. */
const endpoints = z.tuple([text, text]);

const charmSettings = {
  application: name,
  /** A path, or `ch:NAME`. */
  charm: text,
  channel: text.optional(),
  revision: z.int().optional(),
  config: values,
  resources: z.record(
    text,
    z.strictObject({ registrypath: text, username: text.optional(), password: text.optional() }),
  ),
  /** The path of each file resource. */
  files: z.record(text, text).optional(),
  baseImage: text.optional(),
  trust: flag,
};

const storage = z.record(
  text,
  z.strictObject({ size: text.optional(), storageClass: text.optional(), count: z.int().optional() }),
);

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
  z.strictObject({ operation: z.literal('remove-model'), force: flag, named }),
  z.strictObject({ operation: z.literal('deploy'), ...charmSettings, units: z.int(), storage: storage.optional() }),
  z.strictObject({ operation: z.literal('deploy-bundle'), path: text, trust: flag }),
  z.strictObject({ operation: z.literal('refresh'), ...charmSettings }),
  z.strictObject({
    operation: z.literal('configure'),
    application: name,
    set: values,
    reset: z.array(text),
    trust: flag,
  }),
  z.strictObject({ operation: z.literal('scale'), application: name, units: z.int(), named }),
  z.strictObject({ operation: z.literal('relate'), endpoints }),
  z.strictObject({ operation: z.literal('unrelate'), endpoints, force: flag }),
  z.strictObject({ operation: z.literal('remove-app'), application: name, force: flag, named }),
  z.strictObject({ operation: z.literal('remove-volume'), claim: text, uid: text }),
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
  'charmhub.search': z.strictObject({ query: text }),
  'charmhub.describe': z.strictObject({ name: storeName }),
  'charmhub.read': z.strictObject({ name: storeName, channel: text }),
  'bundle.plan': z.strictObject({ ref, path: text }),
  'bundle.exportNotes': z.strictObject({ ref, withSecrets: flag }),
  'bundle.export': z.strictObject({ ref, withSecrets: flag, withCharms: flag }),
  'relation.data': z.strictObject({ ref, id: z.int() }),
  'forward.open': opened.extend({ port: z.int().optional() }),
  'forward.browse': opened,
  'forward.close': opened,
  'model.check': request,
  'model.plan': z.strictObject({ ref, request: upgrade }),
  'model.previewRemoval': z.strictObject({ ref, application: name.optional() }),
  'model.run': z.strictObject({ ref, request }),
  'model.retry': ownRun,
  'model.cancel': ownRun,
  'model.saveLog': z.strictObject({ ref, filter: logFilter }),
} satisfies Record<keyof ModelCallOutputs, z.ZodType>;

export interface CharmCallOutputs {
  'charm.examples': Deployable[];
  'charm.pick': Deployable | undefined;
  'charm.read': Deployable;
  'charmhub.search': StoreCharm[];
  'charmhub.describe': StoreCharmDetails;
  /** Downloads the charm. */
  'charmhub.read': PickedCharm;
  'bundle.plan': BundlePlan;
  'bundle.exportNotes': string[];
  'bundle.export': string | undefined;
}

export interface ModelCallOutputs extends CharmCallOutputs {
  /** Those of kubectl's own kubeconfig, then those of each file that the user has opened. */
  'contexts.list': ContextSource[];
  'contexts.open': ContextSource | undefined;
  /** Reads files only. */
  'target.locate': { server: string; isLocal: boolean };
  'models.list': ModelSummary[];
  /** Masked here, so that the page never has the secrets. */
  'relation.data': RelationDataView;
  'forward.open': void;
  /** Shows an application that is open in the user's browser. */
  'forward.browse': void;
  'forward.close': void;
  /** Fails if the request is wrong in a way that shows without a cluster. */
  'model.check': void;
  'model.plan': UpgradePlan;
  /** Of an application, or with none named, of the model. */
  'model.previewRemoval': RemovalPreview;
  'model.run': RunSnapshot;
  'model.retry': RunSnapshot;
  'model.cancel': void;
  'model.saveLog': string | undefined;
}

export const modelTopicInputs = {
  modelRuns: nothing,
  model: ref,
  forwards: ref,
} satisfies Record<keyof ModelTopicValues, z.ZodType>;

export interface ModelTopicValues {
  /** The recent runs that this app started on any model, oldest first. */
  modelRuns: RunSnapshot[];
  model: ModelView;
  forwards: ForwardView[];
}

export interface ContextSource {
  /** Absent: `$KUBECONFIG`, or `~/.kube/config`. */
  kubeconfig?: string;
  contexts: KubeContext[];
  /** Why it cannot be read. */
  problem?: string;
}

export interface PickedCharm {
  /** `ch:NAME` for one from Charmhub. */
  path: string;
  info: CharmInfo;
  /** `supplied` names the resources that come with it. */
  store?: { channel: string; revision: number; supplied: string[] };
}

export interface PickedBundle {
  path: string;
  name: string;
  description: string;
}

export type Deployable = PickedCharm | PickedBundle;
