import type { Operation, RunSnapshot } from './runs.ts';

const WORDING: Record<Operation, { doing: string; done: (subject: string) => string }> = {
  create: { doing: 'Creating', done: (cluster) => `${cluster} is ready` },
  start: { doing: 'Starting', done: (cluster) => `${cluster} is running` },
  stop: { doing: 'Stopping', done: (cluster) => `${cluster} is stopped` },
  load: { doing: 'Loading an image into', done: (cluster) => `The image is loaded into ${cluster}` },
  'scale-cluster': { doing: 'Scaling', done: (cluster) => `${cluster} is scaled` },
  'upgrade-cluster': { doing: 'Upgrading', done: (cluster) => `${cluster} is upgraded` },
  reconcile: { doing: 'Reconciling', done: (cluster) => `${cluster} is no longer being reconciled` },
  move: { doing: 'Moving', done: (cluster) => `${cluster} is moved` },
  backup: { doing: 'Backing up', done: (cluster) => `${cluster} is backed up` },
  restore: { doing: 'Restoring', done: (cluster) => `${cluster} is restored` },
  delete: { doing: 'Deleting', done: (cluster) => `${cluster} is deleted` },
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
};

/** `Creating demo` */
export function describeRun({ operation, cluster }: Pick<RunSnapshot, 'operation' | 'cluster'>): string {
  return `${WORDING[operation].doing} ${cluster}`;
}

/** `demo is ready`, `Creating demo failed` */
export function describeOutcome(run: RunSnapshot): string {
  if (run.status === 'succeeded') return WORDING[run.operation].done(run.cluster);
  return `${describeRun(run)} ${run.status === 'failed' ? 'failed' : `was ${run.status}`}`;
}
