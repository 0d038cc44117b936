import { randomBytes } from 'node:crypto';
import { toFailure } from '../../../shared/common/errors.ts';
import type { LogLevel, LogLine } from '../../../shared/common/logs.ts';
import type {
  ConditionNode,
  Operation,
  ProcessHealth,
  RunEvent,
  RunSnapshot,
  StepState,
  Trouble,
} from '../../../shared/common/runs.ts';
import type { Observer } from '../../../shared/node/process/service.ts';
import { LatestWriter } from '../../../shared/node/async/latest-writer.ts';
import { Cancelled, timedOut } from './endings.ts';
import { type Redact, redacted, repeatedlyRedacted } from './redacted.ts';

/** What a step can do to the run that it is part of. */
export interface StepContext extends Observer {
  /** Aborts on cancel, at the time limit, and on `fail`. Lasts for the whole run. */
  signal: AbortSignal;
  /** Completes "Waiting for …". */
  waitingFor: (what: string) => void;
  showTree: (tree: ConditionNode) => void;
  showTrouble: (trouble: Trouble | undefined) => void;
  note: (text: string) => void;
  setResult: (result: Record<string, unknown>) => void;
  /** Fails the run from outside any step. */
  fail: (error: unknown) => void;
  /** Whatever is put here is released when the run ends, however it ends. */
  resources: AsyncDisposableStack;
}

export interface Step {
  id: string;
  title: string;
  /** Its time does not count against the run's limit. */
  untimed?: boolean;
  run: (context: StepContext) => Promise<void>;
}

export interface RunPlan {
  cluster: string;
  model?: RunSnapshot['model'];
  operation: Operation;
  steps: readonly Step[];
  timeoutMs: number;
  /** Takes the secrets out of all that the run logs and reports. */
  redact?: Redact;
  log: (line: LogLine) => void;
  save: (snapshot: RunSnapshot) => Promise<void>;
  /** The very last thing, after the outcome is saved. */
  release: (outcome: RunSnapshot) => Promise<void>;
}

type Listener = (snapshot: RunSnapshot, event?: RunEvent) => void;

/** One long operation: it runs its steps in order, and owns their timing, cancelling and reporting. */
export class Run {
  /** Never rejects. Resolves after all clean-up. */
  readonly finished: Promise<RunSnapshot>;
  readonly #plan: RunPlan;
  readonly #abort = new AbortController();
  readonly #listeners = new Set<Listener>();
  readonly #writer: LatestWriter<RunSnapshot>;
  #snapshot: RunSnapshot;
  /** Past its last step, so too late to cancel. */
  #ending = false;
  /** Its outcome is being saved, which no late event may overwrite. */
  #closed = false;

  constructor(plan: RunPlan) {
    this.#plan = plan;
    this.#snapshot = {
      id: `${new Date().toISOString().replaceAll(/[-:.]/g, '')}-${randomBytes(3).toString('hex')}`,
      cluster: plan.cluster,
      ...(plan.model && { model: plan.model }),
      operation: plan.operation,
      status: 'running',
      startedAt: Date.now(),
      steps: plan.steps.map(({ id, title }) => ({ id, title, status: 'pending' })),
      processes: [],
      notes: [],
    };
    // As with logs, a record that cannot be written must not stop the work.
    this.#writer = new LatestWriter((snapshot) => plan.save(snapshot).catch(() => undefined));
    // Saved first, which also gives the caller time to subscribe before the first event.
    this.finished = this.#writer.write(this.#snapshot).then(() => this.#execute());
  }

  get snapshot(): RunSnapshot {
    return this.#snapshot;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  cancel(): void {
    if (this.#ending || this.#abort.signal.aborted) return;
    this.#abort.abort(new Cancelled());
    this.#update({ status: 'cancelling' });
  }

  async #execute(): Promise<RunSnapshot> {
    const { steps, timeoutMs, release } = this.#plan;
    const { signal } = this.#abort;
    const resources = new AsyncDisposableStack();
    const context = this.#context(resources);
    const giveUp = (): void => context.fail(timedOut(timeoutMs, this.#running()?.waitingFor, this.#snapshot.trouble));
    let leftMs = timeoutMs;
    let outcome: Partial<RunSnapshot> = { status: 'succeeded', trouble: undefined };
    try {
      for (const step of steps) {
        this.#updateStep({ id: step.id, title: step.title, status: 'running', startedAt: Date.now() });
        this.#say('info', step.title);
        signal.throwIfAborted();
        const startedAt = performance.now();
        const deadline = step.untimed ? undefined : setTimeout(giveUp, Math.max(leftMs, 0));
        try {
          await step.run(context);
        } finally {
          clearTimeout(deadline);
        }
        if (!step.untimed) leftMs -= performance.now() - startedAt;
        this.#endStep('done');
      }
    } catch (thrown) {
      outcome = this.#outcomeOf(signal.aborted ? signal.reason : thrown);
    }
    this.#ending = true;
    this.#abort.abort();
    await resources.disposeAsync().catch((error: unknown) => context.note(`Clean-up: ${toFailure(error).message}`));

    const final = { ...this.#snapshot, ...outcome, endedAt: Date.now() };
    this.#closed = true;
    await this.#writer.write(final);
    await release(final).catch(() => undefined);
    this.#publish(final);
    return final;
  }

  #outcomeOf(error: unknown): Partial<RunSnapshot> {
    if (error instanceof Cancelled) {
      this.#say('warn', 'Cancelled.');
      this.#endStep('cancelled');
      return { status: 'cancelled' };
    }
    const failure = this.#clean({ ...toFailure(error), step: this.#running()?.title });
    this.#say('error', failure.message);
    if (failure.code === 'unexpected' && error instanceof Error) this.#say('debug', error.stack ?? '');
    this.#endStep('failed');
    return { status: 'failed', failure };
  }

  #context(resources: AsyncDisposableStack): StepContext {
    const cleanTree = this.#plan.redact && repeatedlyRedacted(this.#plan.redact);
    let shownTree = '';
    return {
      signal: this.#abort.signal,
      resources,
      log: (line) => this.#log(line),
      fail: (error) => this.#abort.abort(error),
      setResult: (result) => this.#update({ result }),
      health: (process) => this.#updateProcess(this.#clean(process)),
      showTree: (given) => {
        const tree = cleanTree?.(given) ?? given;
        const text = JSON.stringify(tree);
        if (text === shownTree) return;
        shownTree = text;
        this.#update({ tree }, { type: 'conditions', tree });
      },
      showTrouble: (given) => {
        const trouble = this.#clean(given);
        if (JSON.stringify(trouble) === JSON.stringify(this.#snapshot.trouble)) return;
        if (trouble) this.#say('error', `${trouble.source}: ${trouble.message}`);
        this.#update({ trouble }, { type: 'trouble', trouble });
      },
      note: (given) => {
        const text = this.#clean(given);
        this.#say('info', text);
        this.#update({ notes: [...this.#snapshot.notes, text] }, { type: 'note', text });
      },
      waitingFor: (given) => {
        const waitingFor = this.#clean(given);
        const step = this.#running();
        if (step && step.waitingFor !== waitingFor) this.#updateStep({ ...step, waitingFor });
      },
    };
  }

  #running(): StepState | undefined {
    return this.#snapshot.steps.find((step) => step.status === 'running');
  }

  #endStep(status: StepState['status']): void {
    const step = this.#running();
    if (step) this.#updateStep({ ...step, status, endedAt: Date.now(), waitingFor: undefined });
  }

  #updateStep(step: StepState): void {
    this.#update(
      { steps: this.#snapshot.steps.map((old) => (old.id === step.id ? step : old)) },
      { type: 'step', step },
    );
  }

  #updateProcess(process: ProcessHealth): void {
    const { processes } = this.#snapshot;
    const index = processes.findIndex(({ name }) => name === process.name);
    if (JSON.stringify(processes[index]) === JSON.stringify(process)) return;
    const updated = index === -1 ? [...processes, process] : processes.with(index, process);
    this.#update({ processes: updated }, { type: 'process', process });
  }

  #update(change: Partial<RunSnapshot>, event?: RunEvent): void {
    if (this.#closed) return;
    this.#publish({ ...this.#snapshot, ...change }, event);
    void this.#writer.write(this.#snapshot);
  }

  #publish(snapshot: RunSnapshot, event?: RunEvent): void {
    this.#snapshot = snapshot;
    for (const listener of this.#listeners) listener(snapshot, event);
  }

  #say(level: LogLevel, text: string): void {
    this.#log({ time: Date.now(), source: 'slipway', level, text });
  }

  #log(line: LogLine): void {
    this.#plan.log(this.#clean(line));
  }

  #clean<Value>(value: Value): Value {
    return this.#plan.redact ? redacted(value, this.#plan.redact) : value;
  }
}
