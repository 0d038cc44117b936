import type { Operation, RunSnapshot } from './runs.ts';

const WORDING: Record<Operation, { doing: string; done: (cluster: string) => string }> = {
  create: { doing: 'Creating', done: (cluster) => `${cluster} is ready` },
  start: { doing: 'Starting', done: (cluster) => `${cluster} is running` },
  stop: { doing: 'Stopping', done: (cluster) => `${cluster} is stopped` },
  load: { doing: 'Loading an image into', done: (cluster) => `The image is loaded into ${cluster}` },
  delete: { doing: 'Deleting', done: (cluster) => `${cluster} is deleted` },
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
