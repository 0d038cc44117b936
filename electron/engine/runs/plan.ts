// A plan is an operation that has not started. Making one changes nothing; `startRun` carries it out.
import { type Failure, SlipwayError } from '../../../shared/common/errors.ts';
import type { Question } from '../../../shared/common/platforms.ts';
import type { Operation } from '../../../shared/common/requests.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';
import type { Claim } from '../../../shared/node/storage/lock.ts';
import { LogWriter } from './log-writer.ts';
import type { Redact } from './redacted.ts';
import { forgetOldRuns, saveRun } from './run-store.ts';
import { Run, type Step } from './run.ts';

/** What a caller gives a planner besides the request. */
export interface PlanOptions {
  /** The limit for the run. */
  timeoutMs?: number;
  /** Ends the planning. The run has its own `cancel`. */
  signal?: AbortSignal;
  /** A cluster's secrets for this run alone, by variable. */
  secrets?: Record<string, string>;
  /** Asks the user for a secret that is kept nowhere. */
  ask?: (question: Question) => Promise<string>;
  /** The locks of the run that the plan is to join, if that has begun. */
  held?: HeldLocks;
}

export interface PlanLock {
  /** The same in every plan that needs this lock. */
  id: string;
  /** Throws `busy` if another run holds the lock, or has changed what the plan read. */
  acquire: () => Promise<AsyncDisposable>;
}

/** The part of a plan that can be nested in another. */
export interface Work {
  steps: readonly Step[];
  locks: readonly PlanLock[];
  timeoutMs?: number;
  /** Takes the secrets out of all that the run logs and reports. */
  redact?: Redact;
  /** The first changes, such as making a state folder or recording a phase. What it throws is a refusal: no run begins. */
  prepare?: (held: HeldLocks) => Promise<void>;
  /** Called once, after all has stopped and before the locks go. Whoever drops a plan unstarted must call it. */
  cleanUp?: (failure?: Failure) => Promise<void>;
}

export interface Plan extends Work {
  operation: Operation;
  /** The cluster, model, application or unit that it works on. */
  subject: string;
  model?: RunSnapshot['model'];
  timeoutMs: number;
  /** Where the run keeps its record and its log. */
  files: { runs: string; log: string };
}

export class HeldLocks implements AsyncDisposable {
  readonly #ids = new Set<string>();
  readonly #claims = new AsyncDisposableStack();

  has(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Acquires those that are not held yet. */
  async take(locks: readonly PlanLock[]): Promise<void> {
    for (const { id, acquire } of locks) {
      if (!this.#ids.has(id)) this.#claims.use(await acquire());
      this.#ids.add(id);
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#claims.disposeAsync();
  }
}

export function busy(name: string, { owner, purpose }: Claim): SlipwayError {
  return new SlipwayError('busy', `"${name}" is busy: process ${owner.pid} is running "${purpose}" on it.`, {
    remedy: 'Wait for that to finish, or cancel it, then try again.',
  });
}

/** The run takes the plan over, and cleans up after it. So does a refusal to start. */
export async function startRun(plan: Plan): Promise<Run> {
  const { subject, model, operation, steps, timeoutMs, redact, files } = plan;
  let failure: Failure | undefined;
  await using stack = new AsyncDisposableStack();
  const held = stack.use(new HeldLocks());
  stack.defer(() => plan.cleanUp?.(failure));
  await held.take(plan.locks);
  await plan.prepare?.(held);
  await forgetOldRuns(files.runs);
  const log = stack.use(new LogWriter(files.log));
  const owned = stack.move();
  return new Run({
    cluster: subject,
    model,
    operation,
    steps,
    timeoutMs,
    redact,
    log: (line) => log.write(line),
    save: (snapshot) => saveRun(files.runs, snapshot),
    release(outcome): Promise<void> {
      ({ failure } = outcome);
      return owned.disposeAsync();
    },
  });
}
