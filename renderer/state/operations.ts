import type { ClusterSummary } from '../../shared/common/clusters.ts';
import type { ClusterRequest } from '../../shared/common/ipc/clouds.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { openDialog } from '../cloud/dialogs.ts';
import { useApp } from './app.ts';
import { attempt, showFailure } from './bridge.ts';
import { requestRun } from './request-run.ts';
import { openCluster, openRun } from './route.ts';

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

async function runAndFollow(name: string, request: ClusterRequest): Promise<void> {
  const result = await requestRun(name, request);
  if (result?.ok === false) showFailure(result.failure);
  else if (result?.value) followRun(result.value);
}

export const startCluster = (name: string): Promise<void> => attempt('cluster.start', { name }, adopt);
export const stopCluster = (name: string): Promise<void> => attempt('cluster.stop', { name }, adopt);
export const resumeCluster = (name: string): Promise<void> => runAndFollow(name, { operation: 'resume' });
export const reconcileCluster = (name: string): Promise<void> => runAndFollow(name, { operation: 'reconcile' });
export const cancelRun = (name: string): Promise<void> => attempt('run.cancel', { name });

export function loadImage(name: string, { sameFile = false } = {}): Promise<void> {
  return attempt('cluster.loadImage', { name, sameFile }, (run) => run && adopt(run));
}

export async function retryRun({ operation }: RunSnapshot, { name, state, unfinished }: ClusterSummary): Promise<void> {
  if (operation === 'backup') return openDialog('backup', name);
  if (operation === 'start') return startCluster(name);
  if (operation === 'stop') return stopCluster(name);
  if (operation === 'load') return loadImage(name, { sameFile: true });
  if (unfinished) return resumeCluster(name);
  // The rest changed nothing, so they start afresh.
  if (operation === 'reconcile') return reconcileCluster(name);
  if (operation === 'scale-cluster') return openDialog('scale', name);
  if (operation === 'upgrade-cluster') return openDialog('upgrade', name);
  if (operation === 'move') return openDialog(state === 'moved' ? 'take-back' : 'move', name);
  openCluster(name);
}
