// The table of operations. Each one's request is in requests.ts, and its planner in electron/engine/operations.ts.
import type { ClusterOperation, ModelOperation, Operation } from './requests.ts';
import type { RunSnapshot } from './runs.ts';

interface Wording {
  doing: string;
  done: (subject: string) => string;
}

interface ClusterEntry extends Wording {
  /** The cluster's state while it runs. `null` leaves the state as it is. */
  state: string | null;
  /** The phase that it records until it has finished, and whether delete may override that. `null`: it records none. */
  unfinished: { phase: string; isDeletable: boolean } | null;
  /** Whether the window keeps room for Cluster API's conditions before the first arrives. */
  showsConditions?: true;
}

export const OPERATIONS = {
  create: {
    doing: 'Creating',
    done: (cluster) => `${cluster} is ready`,
    state: 'creating',
    unfinished: { phase: 'creating', isDeletable: true },
    showsConditions: true,
  },
  start: { doing: 'Starting', done: (cluster) => `${cluster} is running`, state: 'starting', unfinished: null },
  stop: { doing: 'Stopping', done: (cluster) => `${cluster} is stopped`, state: 'stopping', unfinished: null },
  load: {
    doing: 'Loading an image into',
    done: (cluster) => `The image is loaded into ${cluster}`,
    state: null,
    unfinished: null,
  },
  'scale-cluster': {
    doing: 'Scaling',
    done: (cluster) => `${cluster} is scaled`,
    state: 'scaling',
    unfinished: { phase: 'scaling', isDeletable: true },
    showsConditions: true,
  },
  'upgrade-cluster': {
    doing: 'Upgrading',
    done: (cluster) => `${cluster} is upgraded`,
    state: 'upgrading',
    unfinished: { phase: 'upgrading', isDeletable: true },
    showsConditions: true,
  },
  replace: {
    doing: 'Replacing a machine of',
    done: (cluster) => `The machine of ${cluster} is replaced`,
    state: 'replacing',
    unfinished: { phase: 'replacing', isDeletable: true },
    showsConditions: true,
  },
  'clean-host': {
    doing: 'Cleaning a host of',
    done: (cluster) => `The host is a spare of ${cluster}`,
    state: 'reconciling',
    unfinished: null,
  },
  'renew-certificates': {
    doing: 'Renewing the certificates of',
    done: (cluster) => `The certificates of ${cluster} are renewed`,
    state: 'renewing',
    unfinished: { phase: 'renewing', isDeletable: true },
    showsConditions: true,
  },
  'add-addon': {
    doing: 'Adding an add-on to',
    done: (cluster) => `The add-on is ready on ${cluster}`,
    state: null,
    unfinished: null,
  },
  'remove-addon': {
    doing: 'Removing an add-on from',
    done: (cluster) => `The add-on is removed from ${cluster}`,
    state: null,
    unfinished: null,
  },
  reconcile: {
    doing: 'Reconciling',
    done: (cluster) => `${cluster} is no longer being reconciled`,
    state: 'reconciling',
    unfinished: null,
    showsConditions: true,
  },
  move: {
    doing: 'Moving',
    done: (cluster) => `${cluster} is moved`,
    state: 'moving',
    unfinished: { phase: 'moving', isDeletable: false },
  },
  backup: { doing: 'Backing up', done: (cluster) => `${cluster} is backed up`, state: null, unfinished: null },
  restore: { doing: 'Restoring', done: (cluster) => `${cluster} is restored`, state: 'creating', unfinished: null },
  delete: {
    doing: 'Deleting',
    done: (cluster) => `${cluster} is deleted`,
    state: 'deleting',
    unfinished: { phase: 'deleting', isDeletable: true },
    showsConditions: true,
  },
  'add-model': { doing: 'Adding the model', done: (model) => `The model ${model} is ready` },
  'upgrade-model': { doing: 'Upgrading the model', done: (model) => `The model ${model} is upgraded` },
  'remove-model': { doing: 'Removing the model', done: (model) => `The model ${model} is removed` },
  deploy: { doing: 'Deploying', done: (app) => `${app} is deployed` },
  configure: { doing: 'Configuring', done: (app) => `${app} is configured` },
  scale: { doing: 'Scaling', done: (app) => `${app} is scaled` },
  refresh: { doing: 'Refreshing', done: (app) => `${app} is refreshed` },
  'remove-app': { doing: 'Removing', done: (app) => `${app} is removed` },
  'remove-volume': { doing: 'Destroying the volume', done: (volume) => `The volume ${volume} is destroyed` },
  'run-action': { doing: 'Running an action on', done: (unit) => `The action on ${unit} is done` },
  exec: { doing: 'Running a command on', done: (unit) => `The command on ${unit} is done` },
  resolve: { doing: 'Resolving', done: (unit) => `${unit} is resolved` },
  'upgrade-operator': { doing: 'Upgrading the operator of', done: (app) => `The operator of ${app} is upgraded` },
  relate: { doing: 'Relating', done: (pair) => `${pair} are related` },
  unrelate: { doing: 'Unrelating', done: (pair) => `${pair} are no longer related` },
  'deploy-bundle': { doing: 'Deploying', done: (bundle) => `${bundle} is deployed` },
} as const satisfies Record<ClusterOperation, ClusterEntry> & Record<ModelOperation, Wording>;

type Table = typeof OPERATIONS;
export type Resumable = { [Name in Operation]: Table[Name] extends { unfinished: object } ? Name : never }[Operation];

export const OPERATION_NAMES = Object.keys(OPERATIONS) as Operation[];

/** The phases in which an operation is unfinished, and none other can be recorded. */
export const UNFINISHED = OPERATION_NAMES.flatMap((name) => {
  const entry = OPERATIONS[name];
  return 'unfinished' in entry && entry.unfinished ? [{ operation: name as Resumable, ...entry.unfinished }] : [];
});

/** `Creating demo` */
export function describeRun({ operation, cluster }: Pick<RunSnapshot, 'operation' | 'cluster'>): string {
  return `${OPERATIONS[operation].doing} ${cluster}`;
}

/** `demo is ready`, `Creating demo failed` */
export function describeOutcome(run: RunSnapshot): string {
  if (run.status === 'succeeded') return OPERATIONS[run.operation].done(run.cluster);
  return `${describeRun(run)} ${run.status === 'failed' ? 'failed' : `was ${run.status}`}`;
}
