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
import { draftRequest, upgradeRequest } from '../requests.ts';
import type { RunSnapshot } from '../runs.ts';
import { logFilter, name, nothing, ref, target, text } from '../inputs.ts';

const flag = z.boolean();
const opened = z.strictObject({ ref, application: name });
const storeName = z.string().regex(/^[a-z][a-z0-9-]{0,127}$/);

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
  'model.check': draftRequest,
  'model.plan': upgradeRequest,
  'model.previewRemoval': z.strictObject({ ref, application: name.optional() }),
  'model.saveLog': z.strictObject({ ref, filter: logFilter }),
} satisfies Record<keyof ModelCallOutputs | keyof CharmCallOutputs, z.ZodType>;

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

export interface ModelCallOutputs {
  /** Those of kubectl's own kubeconfig, then those of each file that the user has opened. */
  'contexts.list': ContextSource[];
  'contexts.open': ContextSource | undefined;
  /** Reads files only. */
  'target.locate': { server: string; takesImages: boolean };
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
