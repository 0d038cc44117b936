import type { RunSnapshot } from '../../shared/runs.ts';
import { useApp } from './app.ts';
import { attempt } from './bridge.ts';
import { openRun } from './route.ts';

/** A call's reply can overtake the subscription, and the next screen must not show the previous run meanwhile. */
function adopt(run: RunSnapshot): void {
  useApp.setState(({ ownRuns = [] }) =>
    ownRuns.some(({ id }) => id === run.id)
      ? {}
      : { ownRuns: [...ownRuns.filter(({ cluster }) => cluster !== run.cluster), run] },
  );
}

export function followRun(run: RunSnapshot): void {
  adopt(run);
  openRun(run.cluster);
}

export const startCluster = (name: string): Promise<void> => attempt('cluster.start', { name }, adopt);
export const stopCluster = (name: string): Promise<void> => attempt('cluster.stop', { name }, adopt);
export const resumeCluster = (name: string): Promise<void> => attempt('cluster.resume', { name }, followRun);
export const cancelRun = (name: string): Promise<void> => attempt('run.cancel', { name });

export function loadImage(name: string, { sameFile = false } = {}): Promise<void> {
  return attempt('cluster.loadImage', { name, sameFile }, (run) => run && adopt(run));
}

export function retryRun({ cluster, operation }: RunSnapshot): Promise<void> {
  switch (operation) {
    case 'create':
    case 'delete':
      return resumeCluster(cluster);
    case 'start':
      return startCluster(cluster);
    case 'stop':
      return stopCluster(cluster);
    case 'load':
      return loadImage(cluster, { sameFile: true });
    default:
      throw new Error(`${operation} is not an operation on a cluster.`);
  }
}
