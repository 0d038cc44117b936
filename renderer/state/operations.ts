import type { ClusterSummary } from '../../shared/common/clusters.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { openDialog } from '../operations/dialogs.ts';
import { useApp } from './app.ts';
import { attempt, showFailure } from './bridge.ts';
import { type ClusterRequest, requestRun } from './request-run.ts';
import { openCluster, openRun } from './route.ts';

/** A call's reply can overtake the subscription, and the next screen must not show the previous run meanwhile. */
export function adopt(run: RunSnapshot): void {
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

async function start(request: ClusterRequest, onStarted: (started: RunSnapshot) => void): Promise<void> {
  const result = await requestRun(request);
  if (result?.ok === false) showFailure(result.failure);
  else if (result) onStarted(result.value);
}

export const startCluster = (name: string): Promise<void> => start({ operation: 'start', name }, adopt);
export const stopCluster = (name: string): Promise<void> => start({ operation: 'stop', name }, adopt);
export const resumeCluster = (name: string): Promise<void> => start({ operation: 'resume', name }, followRun);
export const reconcileCluster = (name: string): Promise<void> => start({ operation: 'reconcile', name }, followRun);
export const cleanHost = (name: string, host: string): Promise<void> =>
  start({ operation: 'clean-host', name, host }, followRun);
export const addAddon = (name: string, addon: string): Promise<void> =>
  start({ operation: 'add-addon', name, addon }, adopt);
export const cancelRun = (id: string): Promise<void> => attempt('run.cancel', { id });

export function loadImage(name: string): Promise<void> {
  return attempt('image.pick', { name }, (file) => void (file && start({ operation: 'load', name, file }, adopt)));
}

export async function retryRun(
  { id, operation }: RunSnapshot,
  { name, state, unfinished }: ClusterSummary,
): Promise<void> {
  const isOwn = useApp.getState().ownRuns?.some((run) => run.id === id);
  if (operation === 'backup') return openDialog('backup', name);
  if (operation === 'start') return startCluster(name);
  if (operation === 'stop') return stopCluster(name);
  if (operation === 'load') return isOwn ? attempt('run.retry', { id }, adopt) : loadImage(name);
  if (operation.endsWith('-addon')) return isOwn ? attempt('run.retry', { id }, adopt) : openCluster(name);
  if (unfinished) return resumeCluster(name);
  // The rest changed nothing, so they start afresh.
  if (operation === 'reconcile') return reconcileCluster(name);
  if (operation === 'scale-cluster') return openDialog('scale', name);
  if (operation === 'upgrade-cluster') return openDialog('upgrade', name);
  if (operation === 'renew-certificates') return openDialog('renew', name);
  if (operation === 'move') return openDialog(state === 'moved' ? 'take-back' : 'move', name);
  openCluster(name);
}
