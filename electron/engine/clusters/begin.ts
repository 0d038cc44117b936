// What every operation on a cluster starts with: its lock, its log and its run.
import type { Answers } from '../../../shared/common/answers.ts';
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import type { Operation, RunSnapshot } from '../../../shared/common/runs.ts';
import { platformNamed } from '../platforms/index.ts';
import { LogWriter } from '../runs/log-writer.ts';
import { forgetOldRuns, saveRun } from '../runs/run-store.ts';
import { Run, type Step } from '../runs/run.ts';
import { timeLimitMs } from '../settings/current.ts';
import { type ClusterRecord, ClusterStore, removeRemnants } from './store.ts';
import { unfinishedOf } from './summary.ts';

export interface RunOptions {
  /** The limit for the whole run. */
  timeoutMs?: number;
  /** Secrets for this run alone, by variable. */
  secrets?: Record<string, string>;
  /** Asks the user for a secret that is kept nowhere. */
  ask?: (question: Question) => Promise<string>;
}

export interface ClusterPlan {
  steps: Step[];
  /** Their platform sets the time limit, and their secrets are kept out of the run's log and reports. */
  answers?: Answers;
  /** The writes that come before the run. Planning itself only reads and refuses. */
  prepare?: () => Promise<void>;
  /** Called once all has stopped, with the lock still held. */
  afterwards?: (outcome: RunSnapshot) => Promise<void>;
}

export function lockFor(store: ClusterStore, purpose: string): Promise<AsyncDisposable> {
  const busy = (holder: { purpose: string; owner: { pid: number } }): Error =>
    new SlipwayError(
      'busy',
      `"${store.name}" is busy: process ${holder.owner.pid} is running "${holder.purpose}" on it.`,
      {
        remedy: 'Wait for that to finish, or cancel it, then try again.',
      },
    );
  return store.lock.acquire(purpose, busy);
}

/** `plan` is called with the lock held, so what it reads stays true. */
export async function begin(
  store: ClusterStore,
  operation: Operation,
  options: RunOptions,
  plan: () => Promise<ClusterPlan>,
): Promise<Run> {
  await using stack = new AsyncDisposableStack();
  stack.use(await lockFor(store, operation));
  const { steps, answers, prepare, afterwards } = await plan();
  await prepare?.();
  const platform = answers && platformNamed(answers.platform);
  const redact = answers && platform?.account && (await (await import('../answers/redact.ts')).redactor(answers));
  await Promise.all([forgetOldRuns(store.runs), store.removeLeftovers()]);
  const log = stack.use(new LogWriter(store.log));
  const held = stack.move();
  return new Run({
    cluster: store.name,
    operation,
    steps,
    timeoutMs: options.timeoutMs ?? timeLimitMs(platform?.timeLimit),
    redact,
    log: (line) => log.write(line),
    save: (snapshot) => saveRun(store.runs, snapshot),
    async release(outcome): Promise<void> {
      await using _held = held;
      await afterwards?.(outcome);
    },
  });
}

export async function existing(name: string): Promise<ClusterStore> {
  const store = new ClusterStore(name);
  await removeRemnants();
  await store.mustExist();
  return store;
}

/** The record, unless an operation was left unfinished in a phase other than these. */
export async function finishedRecord(
  store: ClusterStore,
  ...allowed: ClusterRecord['phase'][]
): Promise<ClusterRecord> {
  const record = await store.record();
  const unfinished = unfinishedOf(record)?.replace('-cluster', '');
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
