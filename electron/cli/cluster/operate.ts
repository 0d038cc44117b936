import { loadImage } from '../../engine/clusters/operations/load.ts';
import { resumeCluster } from '../../engine/clusters/operations/resume.ts';
import { startCluster } from '../../engine/clusters/operations/start.ts';
import { stopCluster } from '../../engine/clusters/operations/stop.ts';
import type { Invocation } from '../invocation.ts';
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
