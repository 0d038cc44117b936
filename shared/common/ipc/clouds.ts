// The part of the contract that is about clouds.
import * as z from 'zod';
import { SECRET_STORAGES, type SecretStorageStatus } from '../answers.ts';
import { type DeletePreview, VOLUME_FATES } from '../cluster-contents.ts';
import { answers, name, nothing, text, variables } from './inputs.ts';
import type { Choice, ConnectionResult, FoundAccount, Question } from '../platforms.ts';
import type { RunSnapshot } from '../runs.ts';

export const storage = z.enum(SECRET_STORAGES);

const destination = z.discriminatedUnion('to', [
  z.strictObject({ to: z.literal('self') }),
  z.strictObject({ to: z.literal('back') }),
  z.strictObject({ to: z.literal('directory'), directory: text }),
  z.strictObject({
    to: z.literal('target'),
    target: z.union([
      z.strictObject({ cluster: name }),
      z.strictObject({ kubeconfig: text, context: text.optional() }),
    ]),
  }),
]);

const clusterRequest = z.discriminatedUnion('operation', [
  z.strictObject({ operation: z.literal('resume') }),
  z.strictObject({ operation: z.literal('reconcile') }),
  z.strictObject({
    operation: z.literal('delete'),
    force: z.boolean(),
    abandon: z.boolean(),
    storage: z.enum(VOLUME_FATES).optional(),
    shown: z.array(text).optional(),
  }),
  z.strictObject({
    operation: z.literal('scale-cluster'),
    workers: z.int().optional(),
    controlPlanes: z.int().optional(),
    pool: text.optional(),
  }),
  z.strictObject({ operation: z.literal('upgrade-cluster'), version: text, variables }),
  z.strictObject({ operation: z.literal('move'), destination }),
  z.strictObject({ operation: z.literal('backup'), passphrase: text }),
]);

/** Something to do to a cluster that may need its secrets. */
export type ClusterRequest = z.infer<typeof clusterRequest>;

export const cloudCallInputs = {
  'path.pick': z.strictObject({ title: text, kind: z.enum(['file', 'folder']) }),
  'providers.status': nothing,
  'provider.add': z.strictObject({
    name: text,
    manager: text,
    components: text,
    template: text.optional(),
    allowExposedWebhook: z.boolean().optional(),
  }),
  'provider.supply': z.strictObject({ platform: text, allowExposedWebhook: z.boolean().optional() }),
  'provider.remove': z.strictObject({ name: text }),
  'secrets.status': nothing,
  'account.find': z.strictObject({ platform: text }),
  'account.test': answers,
  'account.list': z.strictObject({ variable: text, answers }),
  'account.repair': z.strictObject({ id: text, answers }),
  'account.remember': answers,
  'answers.questions': answers,
  'answers.hold': answers,
  'cluster.questions': z.strictObject({ name, about: z.enum(['credentials', 'upgrade']) }),
  'cluster.choices': z.strictObject({ name, variable: text, version: text }),
  'cluster.credentials': z.strictObject({ name, variables, storage }),
  'cluster.contents': z.strictObject({ name }),
  'cluster.run': z.strictObject({ name, request: clusterRequest, secrets: variables.optional() }),
  'backup.restore': z.strictObject({ file: text, passphrase: text, storage }),
} satisfies Record<keyof CloudCallOutputs, z.ZodType>;

export interface ProviderStatus {
  /** Roughly how long building what is missing takes. 0 once it is all built. */
  buildSeconds: number;
  /** Only where Slipway cannot build the controller, so that the user supplies it. */
  isSupplied?: boolean;
  /** The user added this provider. */
  isAdded: boolean;
  /** Why this computer cannot keep the webhook of a supplied controller on loopback. The same for every platform. */
  exposure?: string;
}

export interface CloudCallOutputs {
  'path.pick': string | undefined;
  /** By platform, for the clouds. */
  'providers.status': Record<string, ProviderStatus>;
  'provider.add': void;
  'provider.supply': string | undefined;
  'provider.remove': void;
  'secrets.status': SecretStorageStatus;
  /** With tickets in place of their secrets. */
  'account.find': FoundAccount[];
  'account.test': ConnectionResult;
  'account.list': Choice[];
  'account.repair': void;
  'account.remember': void;
  'answers.questions': Question[];
  /** The same variables, with tickets in place of their secrets. */
  'answers.hold': Record<string, string>;
  'cluster.questions': Question[];
  'cluster.choices': Choice[];
  'cluster.credentials': { identity: string };
  'cluster.contents': DeletePreview;
  /** A backup asks where to save, and gives `undefined` if that is dismissed. */
  'cluster.run': RunSnapshot | undefined;
  'backup.restore': RunSnapshot;
}
