// What the plan of every operation on a cluster has in common: its lock, its files and its first refusals.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Answers } from '../../../shared/common/answers.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { ClusterOperation } from '../../../shared/common/requests.ts';
import { namesIn } from '../../../shared/node/storage/files.ts';
import { platformNamed } from '../platforms/index.ts';
import { busy, type Plan, type PlanOptions, type Work } from '../runs/plan.ts';
import { runFiles } from '../runs/run-store.ts';
import { timeLimitMs } from '../settings/current.ts';
import { type ClusterRecord, ClusterStore, cleanUpKilledRuns } from './store.ts';
import { unfinishedOf } from './summary.ts';

export interface ClusterWork extends Pick<Work, 'steps' | 'cleanUp'> {
  /** Their platform sets the time limit, and their secrets are kept out of the run's log and reports. */
  answers?: Answers;
  /** The writes that come before the run. Planning itself only reads and refuses. */
  prepare?: () => Promise<void>;
}

/** Plans the rest of an operation from what its record says. */
export type Resume = (store: ClusterStore, record: ClusterRecord, options: PlanOptions) => Promise<ClusterWork>;

export function lockFor(store: ClusterStore, purpose: string): Promise<AsyncDisposable> {
  return store.lock.acquire(purpose, (holder) => busy(store.name, holder));
}

/** Differs once any run has begun or ended on the cluster, or any of its records has been written. */
async function revisionOf({ folder, runs }: ClusterStore): Promise<string> {
  // A forced delete must work on a folder that cannot be read.
  const names = await namesIn(folder).catch(() => []);
  const records = names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
  const files = [...records, ...(await runFiles(runs).catch(() => [])).slice(-1)];
  const stats = await Promise.all(files.map((file) => stat(file).catch(() => undefined)));
  return JSON.stringify([files, stats.map((one) => [one?.ino, one?.mtimeMs])]);
}

/** `read` runs without the lock. The lock is then refused if the cluster has changed since, so what it read stays true. */
export async function planOnCluster(
  store: ClusterStore,
  operation: ClusterOperation,
  options: PlanOptions,
  read: () => Promise<ClusterWork>,
): Promise<Plan> {
  const { name, folder: id } = store;
  // A run under way must be refused as busy, not as unfinished. Acquiring allows for one that is just letting go.
  if (!options.held?.has(id) && (await store.lock.holder()))
    await (await lockFor(store, operation))[Symbol.asyncDispose]();
  const revision = await revisionOf(store);
  const { steps, answers, prepare, cleanUp } = await read();
  const platform = answers && platformNamed(answers.platform);
  let hasStarted = false;
  async function acquire(): Promise<AsyncDisposable> {
    await using stack = new AsyncDisposableStack();
    stack.use(await lockFor(store, operation));
    if ((await revisionOf(store)) !== revision) throw changedMeanwhile(name);
    return stack.move();
  }
  return {
    operation,
    subject: name,
    files: store,
    steps,
    locks: [{ id, acquire }],
    timeoutMs: options.timeoutMs ?? timeLimitMs(platform?.timeLimit),
    redact: answers && platform?.account && (await (await import('../answers/redact.ts')).redactor(answers)),
    async prepare(): Promise<void> {
      hasStarted = true;
      await prepare?.();
      await store.removeLeftovers();
    },
    async cleanUp(failure): Promise<void> {
      // The runs of one process share the cluster's opened key files, so the run that won the lock removes them.
      if (hasStarted || !(await store.lock.holder())) await cleanUp?.(failure);
    },
  };
}

export async function existing(name: string): Promise<ClusterStore> {
  const store = new ClusterStore(name);
  await cleanUpKilledRuns();
  await store.mustExist();
  return store;
}

/** The record, unless an operation was left unfinished in a phase other than these. */
export async function finishedRecord(
  store: ClusterStore,
  ...allowed: ClusterRecord['phase'][]
): Promise<ClusterRecord> {
  const record = await store.record();
  const unfinished = unfinishedOf(record)
    ?.replace('-cluster', '')
    .replace('renew-certificates', 'renewal of the certificates');
  if (!unfinished || allowed.includes(record.phase)) return record;
  const otherwise =
    unfinished === 'move' ? `undo it with \`slipway cluster move ${store.name} --back\`` : 'delete the cluster';
  throw new SlipwayError('unfinished', `The last ${unfinished} of "${store.name}" did not finish.`, {
    remedy: `Finish it with \`slipway cluster resume ${store.name}\`, or ${otherwise}.`,
  });
}

/** As `finishedRecord`, and it also refuses a cluster that another manages. */
export async function managedRecord(store: ClusterStore, ...allowed: ClusterRecord['phase'][]): Promise<ClusterRecord> {
  const record = await finishedRecord(store, ...allowed);
  if (record.phase !== 'moved') return record;
  throw new SlipwayError(
    'moved',
    `"${store.name}" was moved to ${record.movedTo ?? 'another manager'}, and is not managed here.`,
    {
      remedy: `Manage it there, or first take it back with \`slipway cluster move ${store.name} --back\`. \`slipway cluster delete ${store.name} --force\` only forgets it here.`,
    },
  );
}

export function changedMeanwhile(name: string): SlipwayError {
  return new SlipwayError('busy', `Another run has just changed "${name}".`, { remedy: 'Try again.' });
}
