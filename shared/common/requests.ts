// All that Slipway can be asked to run. The command line and the window both build these, and import only the types.
// The schema is for requests from the page, and checks only their shape: the planners check the values.
// A field that holds a path or a secret needs a guard in electron/main/calls/runs.ts, which knows fields by name.
import * as z from 'zod';
import { SECRET_STORAGES } from './answers.ts';
import { VOLUME_CHOICES } from './cluster-contents.ts';
import { answers, name, ref, text, variables } from './inputs.ts';

const flag = z.boolean().optional();
const unit = z.string().regex(/^[a-z][a-z0-9-]{0,62}\/\d{1,9}$/);
/** As typed. The charm says which type each has. */
const values = z.record(text, z.string().max(1_000_000));
/** The uids of what the user was shown, and agreed to lose. */
const named = z.array(text);
/** Each is `APP` or `APP:ENDPOINT`. */
const endpoints = z.tuple([text, text]);
/** What becomes of the volumes that would go with a cluster or its machines. */
const storage = z.enum(VOLUME_CHOICES).optional();
/** Where a cluster's secrets are kept. By default in the keychain, or with none in an owner-only file. */
const secretStorage = z.enum(SECRET_STORAGES).optional();

const destination = z.discriminatedUnion('to', [
  z.strictObject({ to: z.literal('self') }),
  z.strictObject({
    to: z.literal('target'),
    target: z.union([
      z.strictObject({ cluster: name }),
      z.strictObject({ kubeconfig: text, context: text.optional() }),
    ]),
  }),
  z.strictObject({ to: z.literal('directory'), directory: text }),
  // To this machine again, which also abandons an unfinished move. `kubeconfig` says where the cluster is managed now,
  // if that has changed. `force` is for an unfinished move whose target is gone for good.
  z.strictObject({ to: z.literal('back'), kubeconfig: text.optional(), context: text.optional(), force: flag }),
]);
export type MoveDestination = z.infer<typeof destination>;

const charmSettings = {
  /** The path of a .charm file, an unpacked one or a source tree; or a name on Charmhub. */
  charm: text,
  channel: text.optional(),
  revision: z.int().optional(),
  config: values.optional(),
  /** Text is as typed: the path of a file resource; or else an image, or a YAML file that names one with its login. */
  resources: z
    .record(
      text,
      z.union([text, z.strictObject({ registrypath: text, username: text.optional(), password: text.optional() })]),
    )
    .optional(),
  /** The image that hooks run on. Default: Slipway's for the charm's base, to which an empty one goes back. */
  baseImage: text.optional(),
  trust: flag,
};

/** `force` allows a downgrade. `base`, such as `ubuntu@22.04`, is for an operator that has Juju's old layout. */
const upgrade = { version: text, force: flag, base: text.optional() };

function request<Name extends string, Fields extends z.ZodRawShape>(
  operation: Name,
  fields: Fields,
): z.ZodObject<{ operation: z.ZodLiteral<Name> } & Fields, z.core.$strict> {
  return z.strictObject({ operation: z.literal(operation), ...fields }) as never;
}

const clusterRequest = z.discriminatedUnion('operation', [
  request('create', { answers, secretStorage }),
  // Not an operation of its own: it plans the one that is unfinished.
  request('resume', { name }),
  request('start', { name }),
  request('stop', { name }),
  request('load', { name, file: text }),
  request('scale-cluster', {
    name,
    workers: z.int().optional(),
    controlPlanes: z.int().optional(),
    pool: text.optional(),
    /** The addresses of more hosts for the group that is being scaled. */
    hosts: z.array(text).max(1000).optional(),
    storage,
  }),
  request('upgrade-cluster', { name, version: text, variables: variables.optional(), storage }),
  // `machine` is the name of the Machine, its Node or its host. `host` is the user's host that takes over.
  request('replace', { name, machine: text, host: text.optional(), nodeAddress: text.optional(), storage }),
  request('clean-host', { name, host: text }),
  request('renew-certificates', { name, storage }),
  // Also updates an add-on that the cluster has.
  request('add-addon', { name, addon: text }),
  request('remove-addon', { name, addon: text }),
  request('reconcile', { name }),
  request('move', { name, destination }),
  request('backup', { name, output: text, passphrase: text, overwrite: flag }),
  request('restore', { file: text, passphrase: text, secretStorage }),
  request('delete', {
    name,
    /** Passes Cluster API over, for a cluster whose record or system is beyond repair. */
    force: flag,
    /** As `force`, and also for a cluster that may still cost money, whose state is then set aside. */
    abandon: flag,
    storage,
    /** The uids of the volumes that the user was shown. By default, all that it has when the delete begins. */
    shown: named.optional(),
  }),
]);

const addModel = request('add-model', {
  ref,
  /** Where the cluster pulls Slipway's images from. Needed unless it is a `local` one. */
  repository: text.optional(),
  /** For a private repository: to push, and for the cluster to pull. */
  credentials: z.strictObject({ username: text, password: text }).optional(),
  /** The repository already holds the images. */
  skipPush: flag,
  /** For the volume of charm archives. Absent: the cluster's default. */
  storageClass: text.optional(),
});
const deploy = request('deploy', {
  ref,
  /** Default: the charm's name. */
  application: name.optional(),
  ...charmSettings,
  units: z.int().optional(),
  storage: z
    .record(text, z.strictObject({ size: text.optional(), storageClass: text.optional(), count: z.int().optional() }))
    .optional(),
  updateStatusIntervalMs: z.int().optional(),
  retryHooks: flag,
});
const refresh = request('refresh', { ref, application: name, ...charmSettings });

export const upgradeRequest = z.discriminatedUnion('operation', [
  request('upgrade-model', { ref, application: z.never().optional(), ...upgrade }),
  request('upgrade-operator', { ref, application: name, ...upgrade }),
]);

const modelRequest = z.discriminatedUnion('operation', [
  addModel,
  deploy,
  refresh,
  upgradeRequest,
  // `force` runs no hooks.
  request('remove-model', { ref, force: flag, named }),
  // `trust` goes to the applications that the bundle asks it for, and to no other.
  request('deploy-bundle', { ref, bundle: text, trust: flag }),
  // `reset` puts options back to their defaults. Nothing takes trust away: what the charm made would keep its rights.
  request('configure', { ref, application: name, set: values, reset: z.array(text).optional(), trust: flag }),
  // Later units of the same numbers get the volumes that are not `named`.
  request('scale', { ref, application: name, units: z.int(), named }),
  // `force` skips hooks that fail, and an agent that does not answer.
  request('remove-app', { ref, application: name, force: flag, named }),
  // `uid` is that of the claim which the user was asked about.
  request('remove-volume', { ref, claim: text, uid: text }),
  request('run-action', { ref, unit, action: text, params: values }),
  // `inOperator` is for a podspec charm: in the operator's pod, where hooks run, and not in the workload's container.
  request('exec', { ref, unit, command: z.array(text), inOperator: flag }),
  // `skip` counts the failed hook as done, in place of running it again.
  request('resolve', { ref, unit, skip: flag }),
  request('relate', { ref, endpoints }),
  // `force` deletes the relation at once. Its units still run their hooks when they can, but find no data.
  request('unrelate', { ref, endpoints, force: flag }),
]);

export const operationRequest = z.discriminatedUnion('operation', [clusterRequest, modelRequest]);

/** What a wizard has filled in so far. */
export const draftRequest = z.discriminatedUnion('operation', [
  addModel.omit({ ref: true }),
  deploy.omit({ ref: true }),
  refresh.omit({ ref: true }),
]);

export type OperationRequest = z.infer<typeof operationRequest>;
export type ClusterOperation = Exclude<z.infer<typeof clusterRequest>['operation'], 'resume'>;
export type ModelOperation = z.infer<typeof modelRequest>['operation'];
export type Operation = ClusterOperation | ModelOperation;

export type RequestFor<Name extends OperationRequest['operation']> = Extract<OperationRequest, { operation: Name }>;

/** A model's request without the model, as a form builds it. */
export type RequestBody<Name extends ModelOperation = ModelOperation> = Name extends unknown
  ? Omit<RequestFor<Name>, 'ref'>
  : never;
