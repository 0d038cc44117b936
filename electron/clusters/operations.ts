// The things that can be done to a cluster. Each takes the cluster's lock and begins a run.
import type { Answers, FieldProblem } from '../../shared/answers.ts';
import { InputError, SlipwayError } from '../../shared/errors.ts';
import type { Operation } from '../../shared/runs.ts';
import { problemsOf, refuseProblems, withoutBlanks } from '../answers/problems.ts';
import { DEFAULT_TIMEOUT_MS } from '../runs/endings.ts';
import { LogWriter } from '../runs/log-writer.ts';
import { forgetOldRuns, saveRun } from '../runs/run-store.ts';
import { Run, type Step } from '../runs/run.ts';
import { checkImageArchive } from '../storage/image-archive.ts';
import { createSteps } from './create-steps.ts';
import { deleteSteps } from './delete-steps.ts';
import { loadSteps, startSteps, stopSteps } from './hosted-steps.ts';
import { clusterNames, type ClusterRecord, ClusterStore } from './store.ts';
import { hostedOf, unfinishedOf } from './summary.ts';

export interface RunOptions {
  /** The limit for the whole run. */
  timeoutMs?: number;
}

/** `plan` is called with the lock held, so what it reads stays true. */
async function begin(
  store: ClusterStore,
  operation: Operation,
  options: RunOptions,
  plan: () => Promise<Step[]>,
): Promise<Run> {
  await using stack = new AsyncDisposableStack();
  const busy = ({ purpose, owner }: { purpose: string; owner: { pid: number } }): Error =>
    new SlipwayError('busy', `"${store.name}" is busy: process ${owner.pid} is running "${purpose}" on it.`, {
      remedy: 'Wait for that to finish, or cancel it, then try again.',
    });
  stack.use(await store.lock.acquire(operation, busy));
  const steps = await plan();
  await forgetOldRuns(store.runs);
  const log = stack.use(new LogWriter(store.log));
  const held = stack.move();
  return new Run({
    cluster: store.name,
    operation,
    steps,
    timeoutMs: options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
    log: (line) => log.write(line),
    save: (snapshot) => saveRun(store.runs, snapshot),
    release: () => held.disposeAsync(),
  });
}

async function existing(name: string): Promise<ClusterStore> {
  const store = new ClusterStore(name);
  await store.mustExist();
  return store;
}

async function finishedRecord(store: ClusterStore): Promise<ClusterRecord> {
  const record = await store.record();
  const unfinished = unfinishedOf(record);
  if (!unfinished) return record;
  throw new SlipwayError('unfinished', `The last ${unfinished} of "${store.name}" did not finish.`, {
    remedy: `Finish it with \`slipway cluster resume ${store.name}\`, or delete the cluster.`,
  });
}

export async function validateAnswers(given: Answers): Promise<FieldProblem[]> {
  const taken = (await clusterNames()).includes(given.name);
  const clash = taken ? [{ field: 'name', message: `There is already a cluster "${given.name}".` }] : [];
  return [...clash, ...problemsOf(withoutBlanks(given))];
}

export async function refuseTakenName(store: ClusterStore): Promise<void> {
  if (!(await store.exists())) return;
  throw new InputError('name-taken', `There is already a cluster "${store.name}".`, {
    remedy: `Choose another name, or use that cluster: \`slipway cluster resume ${store.name}\` finishes or starts it.`,
  });
}

export async function createCluster(given: Answers, options: RunOptions = {}): Promise<Run> {
  const answers = withoutBlanks(given);
  refuseProblems(problemsOf(answers));
  const store = new ClusterStore(answers.name);
  return begin(store, 'create', options, async () => {
    await refuseTakenName(store);
    const record = { answers, createdAt: Date.now(), phase: 'creating', submitted: false } as const;
    await store.create(record);
    return createSteps(store, record);
  });
}

/** Finishes an unfinished create or delete. With neither, it sees to it that the cluster is running. */
export async function resumeCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  const unfinished = unfinishedOf(await store.record());
  if (!unfinished) return startCluster(name, options);
  if (unfinished === 'delete') return deleteCluster(name, options);
  return begin(store, 'create', options, async () => {
    const record = await store.record();
    if (record.phase === 'creating') return createSteps(store, record);
    throw new SlipwayError('busy', `Another run has just changed "${name}".`, { remedy: 'Try again.' });
  });
}

export async function startCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'start', options, async () => {
    const record = await finishedRecord(store);
    return startSteps(hostedOf(store, record), record.answers.workers > 0);
  });
}

export async function stopCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'stop', options, async () => stopSteps(hostedOf(store, await store.record())));
}

export async function loadImage(name: string, archive: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  await checkImageArchive(archive);
  return begin(store, 'load', options, async () => {
    const record = await finishedRecord(store);
    const hosted = hostedOf(store, record);
    if (record.answers.workers === 0) {
      throw new InputError('no-nodes', `"${name}" has no node to hold an image.`, {
        remedy: 'Create a cluster with a node.',
      });
    }
    if ((await hosted.status()).phase === 'ready') return loadSteps(hosted, archive);
    throw new SlipwayError('not-running', `"${name}" is not running.`, {
      remedy: `Start it with \`slipway cluster start ${name}\`, then try again.`,
    });
  });
}

/** `force` passes Cluster API over, for a cluster whose record or system is beyond repair. */
export async function deleteCluster(name: string, options: RunOptions & { force?: boolean } = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'delete', options, async () => {
    if (options.force) {
      await store.mustExist();
      await store.update({ phase: 'deleting', submitted: false }).catch(() => undefined);
      return deleteSteps(store, undefined);
    }
    await store.update({ phase: 'deleting' });
    return deleteSteps(store, await store.record());
  });
}
