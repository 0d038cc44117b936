import { randomBytes } from 'node:crypto';
import { toFailure } from '../../../shared/common/errors.ts';
import type { LogLevel, LogLine } from '../../../shared/common/logs.ts';
import type { Operation } from '../../../shared/common/requests.ts';
import type {
  ConditionNode,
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
  /** Puts steps right after the running one, and adds their time to the run's limit. */
  addSteps: (steps: readonly Step[], timeoutMs: number) => void;
  /** Fails the run from outside any step. */
  fail: (error: unknown) => void;
  /** Whatever is put here is released when the run ends, however it ends. */
  resources: AsyncDisposableStack;
}

export interface Step {
  id: string;
  title: string;
  /** The step's time does not count against the run's limit. */
  untimed?: boolean;
  run: (context: StepContext) => Promise<void>;
}

interface RunSetup {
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

const pending = ({ id, title }: Step): StepState => ({ id, title, status: 'pending' });

type Listener = (snapshot: RunSnapshot, event?: RunEvent) => void;

/** One long operation: it runs its steps in order, and owns their timing, cancelling and reporting. */
export class Run {
  /** Never rejects. Resolves after all clean-up. */
  readonly finished: Promise<RunSnapshot>;
  readonly #setup: RunSetup;
  readonly #abort = new AbortController();
  readonly #listeners = new Set<Listener>();
  readonly #writer: LatestWriter<RunSnapshot>;
  readonly #steps: Step[];
  #limitMs: number;
  #leftMs: number;
  #snapshot: RunSnapshot;
  /** The run is past its last step, so it is too late to cancel. */
  #ending = false;
  /** The run's outcome is being saved, which no late event may overwrite. */
  #closed = false;

  constructor(setup: RunSetup) {
    this.#setup = setup;
    this.#steps = [...setup.steps];
    this.#leftMs = this.#limitMs = setup.timeoutMs;
    this.#snapshot = {
      id: `${new Date().toISOString().replaceAll(/[-:.]/g, '')}-${randomBytes(3).toString('hex')}`,
      cluster: setup.cluster,
      ...(setup.model && { model: setup.model }),
      operation: setup.operation,
      status: 'running',
      startedAt: Date.now(),
      steps: setup.steps.map(pending),
      processes: [],
      notes: [],
    };
    // As with logs, a record that cannot be written must not stop the work.
    this.#writer = new LatestWriter((snapshot) => setup.save(snapshot).catch(() => undefined));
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
    const { signal } = this.#abort;
    const resources = new AsyncDisposableStack();
    const context = this.#context(resources);
    const giveUp = (): void =>
      context.fail(timedOut(this.#limitMs, this.#running()?.waitingFor, this.#snapshot.trouble));
    let outcome: Partial<RunSnapshot> = { status: 'succeeded', trouble: undefined };
    try {
      for (const step of this.#steps) {
        this.#updateStep({ id: step.id, title: step.title, status: 'running', startedAt: Date.now() });
        this.#say('info', step.title);
        signal.throwIfAborted();
        const startedAt = performance.now();
        const deadline = step.untimed ? undefined : setTimeout(giveUp, Math.max(this.#leftMs, 0));
        try {
          await step.run(context);
        } finally {
          clearTimeout(deadline);
        }
        if (!step.untimed) this.#leftMs -= performance.now() - startedAt;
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
    await this.#setup.release(final).catch(() => undefined);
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
    const cleanTree = this.#setup.redact && repeatedlyRedacted(this.#setup.redact);
    let shownTree = '';
    return {
      signal: this.#abort.signal,
      resources,
      log: (line) => this.#log(line),
      fail: (error) => this.#abort.abort(error),
      setResult: (result) => this.#update({ result }),
      addSteps: (steps, timeoutMs) => {
        const next = this.#snapshot.steps.findIndex(({ status }) => status === 'running') + 1;
        this.#steps.splice(next, 0, ...steps);
        this.#limitMs += timeoutMs;
        this.#leftMs += timeoutMs;
        this.#update({ steps: this.#snapshot.steps.toSpliced(next, 0, ...steps.map(pending)) });
      },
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
    this.#setup.log(this.#clean(line));
  }

  #clean<Value>(value: Value): Value {
    return this.#setup.redact ? redacted(value, this.#setup.redact) : value;
  }
}
