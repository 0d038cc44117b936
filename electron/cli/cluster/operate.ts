import { existing } from '../../clusters/begin.ts';
import {
  deleteCluster,
  type DeleteOptions,
  loadImage,
  resumeCluster,
  startCluster,
  stopCluster,
} from '../../clusters/operations.ts';
import type { ClusterStore } from '../../clusters/store.ts';
import { mayBeInCloud } from '../../clusters/summary.ts';
import type { Invocation } from '../invocation.ts';
import { confirmDeletion } from '../terminal/confirm.ts';
import { followClusterRun, runOptions } from './follow.ts';

export async function resume(invocation: Invocation, name: string): Promise<void> {
  const run = await resumeCluster(name, runOptions(invocation));
  const follow = run.snapshot.operation === 'move' ? (await import('./move.ts')).followMove : followClusterRun;
  await follow(invocation, run);
}

export async function start(invocation: Invocation, name: string): Promise<void> {
  await followClusterRun(invocation, await startCluster(name, invocation));
}

export async function stop(invocation: Invocation, name: string): Promise<void> {
  await followClusterRun(invocation, await stopCluster(name, invocation));
}

export async function load(invocation: Invocation, name: string, archive: string): Promise<void> {
  await followClusterRun(invocation, await loadImage(name, archive, invocation));
}

async function deletionWarning(store: ClusterStore, isForced: boolean): Promise<string> {
  if (!(await mayBeInCloud(store))) return `This deletes "${store.name}" with all its pods and volumes.`;
  if (isForced)
    return `This forgets "${store.name}" here. Whatever it has in its cloud keeps running, and costing money.`;
  return `This deletes "${store.name}" with all its machines and their data.`;
}

export async function remove(invocation: Invocation, name: string, { force, abandon }: DeleteOptions): Promise<void> {
  await confirmDeletion(invocation, name, await deletionWarning(await existing(name), Boolean(force ?? abandon)));
  await followClusterRun(invocation, await deleteCluster(name, { ...runOptions(invocation), force, abandon }));
}
