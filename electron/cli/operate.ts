import { deleteCluster, loadImage, resumeCluster, startCluster, stopCluster } from '../clusters/operations.ts';
import { ClusterStore } from '../clusters/store.ts';
import { confirmDeletion } from './confirm.ts';
import { followRun } from './follow-run.ts';
import type { Invocation } from './invocation.ts';

export async function resume(invocation: Invocation, name: string): Promise<void> {
  await followRun(invocation, await resumeCluster(name, invocation));
}

export async function start(invocation: Invocation, name: string): Promise<void> {
  await followRun(invocation, await startCluster(name, invocation));
}

export async function stop(invocation: Invocation, name: string): Promise<void> {
  await followRun(invocation, await stopCluster(name, invocation));
}

export async function load(invocation: Invocation, name: string, archive: string): Promise<void> {
  await followRun(invocation, await loadImage(name, archive, invocation));
}

export async function remove(invocation: Invocation, name: string, { force }: { force?: boolean }): Promise<void> {
  await new ClusterStore(name).mustExist();
  await confirmDeletion(invocation, name, `This deletes "${name}" with all its pods and volumes.`);
  await followRun(invocation, await deleteCluster(name, { timeoutMs: invocation.timeoutMs, force }));
}
