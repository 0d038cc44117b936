// The things that can be done to a cluster. Each takes the cluster's lock and begins a run.
import type { Answers, FieldProblem, SecretStorage } from '../../../shared/common/answers.ts';
import type { VolumeFate } from '../../../shared/common/cluster-contents.ts';
import { InputError, refuseProblems, SlipwayError } from '../../../shared/common/errors.ts';
import { problemsOf, withoutBlanks } from '../answers/problems.ts';
import type { Run } from '../runs/run.ts';
import { checkImageArchive } from '../components/image-archive.ts';
import { begin, changedMeanwhile, existing, finishedRecord, type RunOptions } from './begin.ts';
import { refuseKeepingLocal } from './operations/delete/preview.ts';
import { createSteps } from './create-steps.ts';
import { deleteSteps } from './delete-steps.ts';
import { loadSteps, startSteps, stopSteps } from './operations/start.ts';
import { refuseWhileManaging } from './operations/move/managing.ts';
import { clusterNames, ClusterStore, removeRemnants } from './store.ts';
import { hostOf, isInCloud, mayBeInCloud, unfinishedOf } from './summary.ts';

export type { RunOptions };

export async function validateAnswers(given: Answers): Promise<FieldProblem[]> {
  const taken = (await clusterNames()).includes(given.name);
  const clash = taken ? [{ field: 'name', message: `There is already a cluster "${given.name}".` }] : [];
  return [...clash, ...(await problemsOf(withoutBlanks(given)))];
}

export async function refuseTakenName(store: ClusterStore): Promise<void> {
  if (!(await store.exists())) return;
  throw new InputError('name-taken', `There is already a cluster "${store.name}".`, {
    remedy: `Choose another name, or use that cluster: \`slipway cluster resume ${store.name}\` finishes or starts it.`,
  });
}

export interface CreateOptions extends RunOptions {
  /** Where a cloud's secrets are kept. By default in the keychain, or with none in an owner-only file. */
  storage?: SecretStorage;
}

export async function createCluster(given: Answers, options: CreateOptions = {}): Promise<Run> {
  const answers = withoutBlanks(given);
  refuseProblems(await problemsOf(answers));
  await removeRemnants();
  const store = new ClusterStore(answers.name);
  return begin(store, 'create', options, async () => {
    await refuseTakenName(store);
    const record = { answers, createdAt: Date.now(), phase: 'creating', submitted: false } as const;
    if (isInCloud(record))
      return (await import('./operations/create.ts')).firstCreatePlan(store, record, options.storage);
    await store.create(record);
    return createSteps(store, record);
  });
}

/** Finishes the unfinished operation. With none, it sees to it that a local cluster is running. */
export async function resumeCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  const found = await store.record();
  const unfinished = unfinishedOf(found);
  if (unfinished === 'delete') return deleteCluster(name, { ...options, isResumed: true });
  if (isInCloud(found)) return (await import('./operations/machines.ts')).resumeInCloud(store, found, options);
  if (!unfinished) return startCluster(name, options);
  return begin(store, 'create', options, async () => {
    const record = await store.record();
    if (record.phase === 'creating') return createSteps(store, record);
    throw changedMeanwhile(name);
  });
}

export async function startCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'start', options, async () => {
    const record = await finishedRecord(store);
    return startSteps(hostOf(store, record), record.answers.workers > 0, store.kubeconfig);
  });
}

export async function stopCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'stop', options, async () => stopSteps(hostOf(store, await store.record())));
}

export async function loadImage(name: string, archive: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  await checkImageArchive(archive);
  return begin(store, 'load', options, async () => {
    const record = await finishedRecord(store);
    const host = hostOf(store, record);
    if (record.answers.workers === 0) {
      throw new InputError('no-nodes', `"${name}" has no node to hold an image.`, {
        remedy: 'Create a cluster with a node.',
      });
    }
    if ((await host.status()).phase === 'ready') return loadSteps(host, archive);
    throw new SlipwayError('not-running', `"${name}" is not running.`, {
      remedy: `Start it with \`slipway cluster start ${name}\`, then try again.`,
    });
  });
}

export interface DeleteOptions extends RunOptions {
  /** Passes Cluster API over, for a cluster whose record or system is beyond repair. */
  force?: boolean;
  /** As `force`, and also for a cluster that may still cost money, whose state is then set aside. */
  abandon?: boolean;
  /** Needed for a cloud cluster that has volumes. */
  storage?: VolumeFate;
  /** The uids of the volumes that the user was shown. By default, all that it has when the delete begins. */
  shown?: readonly string[];
  /** It carries on with the choice that the unfinished delete was given. */
  isResumed?: boolean;
  /** Ends the look into the cluster that comes before the run. */
  signal?: AbortSignal;
}

export async function deleteCluster(name: string, options: DeleteOptions = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'delete', options, async () => {
    if (!(await mayBeInCloud(store))) refuseKeepingLocal(name, options.storage);
    if (options.force || options.abandon) {
      await store.mustExist();
      if (await mayBeInCloud(store)) return (await import('./operations/delete/index.ts')).forcedSteps(store, options);
      await store.update({ phase: 'deleting', submitted: false }).catch(() => undefined);
      return deleteSteps(store, await store.record().catch(() => undefined), true);
    }
    if (isInCloud(await store.record()))
      return (await import('./operations/delete/index.ts')).deletePlan(store, options);
    await refuseWhileManaging(name);
    await store.update({ phase: 'deleting' });
    return deleteSteps(store, await store.record());
  });
}
