import { createInterface } from 'node:readline/promises';
import { InputError } from '../../shared/errors.ts';
import { deleteCluster, loadImage, resumeCluster, startCluster, stopCluster } from '../clusters/operations.ts';
import { ClusterStore } from '../clusters/store.ts';
import { Cancelled } from '../runs/endings.ts';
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

async function confirm(name: string, signal: AbortSignal): Promise<void> {
  const refusal = (why: string): InputError =>
    new InputError('not-confirmed', `${why}, so "${name}" was not deleted.`, {
      remedy: 'Add --yes to delete it without a question.',
    });
  if (!process.stdin.isTTY) throw refusal('There is no terminal to confirm on');
  using prompt = createInterface({ input: process.stdin, output: process.stderr });
  const question = `This deletes "${name}" with all its pods and volumes. Type its name to confirm: `;
  const typed = await prompt.question(question, { signal }).catch(() => {
    throw new Cancelled('Nothing was deleted.');
  });
  if (typed.trim() !== name) throw refusal('That is not its name');
}

export async function remove(invocation: Invocation, name: string, { force }: { force?: boolean }): Promise<void> {
  await new ClusterStore(name).mustExist();
  if (!invocation.yes) await confirm(name, invocation.interrupted);
  await followRun(invocation, await deleteCluster(name, { timeoutMs: invocation.timeoutMs, force }));
}
