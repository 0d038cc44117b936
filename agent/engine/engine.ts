import { messageOf } from '../../shared/common/errors.ts';
import type { WorkerReport } from '../../shared/common/models/records.ts';
import { backoff } from '../../shared/node/async/wait.ts';
import { type Clock, jittered } from './clock.ts';
import { Bounce, type Inputs, type Manifold, MissingInput, Uninstall, type Worker } from './manifold.ts';
import { untilAborted } from './scope.ts';

const BOUNCE_MS = 10;
const BACKOFF = { firstMs: 3000, factor: 1.2, longestMs: 120_000, jitter: 0.1, forgetAfterMs: 60_000 };

export interface EngineOptions {
  clock: Clock;
  isFatal: (error: unknown) => boolean;
  /** Picks the more important of two fatal errors. By default, the earlier. */
  worseOf?: (earlier: unknown, later: unknown) => unknown;
  onReport?: (report: WorkerReport[]) => void;
  /** Hears the errors that lead to a restart with backoff. */
  onError?: (name: string, error: unknown) => void;
}

interface Entry {
  manifold: Manifold;
  state: WorkerReport['state'];
  startCount: number;
  recentFailures: number;
  error?: string;
  output?: unknown;
  stop?: AbortController;
  finished?: Promise<void>;
}

/** Keeps workers running, and restarts each whenever one of its inputs starts or stops. */
export class Engine {
  readonly #options: EngineOptions;
  readonly #entries = new Map<string, Entry>();
  readonly #ending = new AbortController();
  #fatal: { error: unknown } | undefined;

  constructor(manifolds: readonly Manifold[], options: EngineOptions) {
    this.#options = options;
    for (const manifold of manifolds) {
      if (this.#entries.has(manifold.name)) throw new Error(`Two workers are named "${manifold.name}".`);
      this.#entries.set(manifold.name, { manifold, state: 'stopped', startCount: 0, recentFailures: 0 });
    }
    for (const { name } of manifolds) this.#refuseCycle(name, []);
  }

  /** Ends once every worker has stopped: after `signal` aborts, or with the worst fatal error. */
  async run(signal: AbortSignal): Promise<void> {
    for (const entry of this.#entries.values()) this.#start(entry, 0);
    await Promise.race([untilAborted(signal), untilAborted(this.#ending.signal)]);
    this.#ending.abort();
    const entries = [...this.#entries.values()];
    for (const entry of entries) this.#stop(entry);
    for (const entry of entries) await entry.finished;
    if (this.#fatal) throw this.#fatal.error;
  }

  report(): WorkerReport[] {
    return [...this.#entries.values()].map(({ manifold, state, error, startCount }) => ({
      name: manifold.name,
      state,
      inputs: [...manifold.inputs],
      ...(error === undefined ? {} : { error }),
      startCount,
    }));
  }

  #refuseCycle(name: string, path: string[]): void {
    if (path.includes(name)) throw new Error(`Workers depend on each other: ${[...path, name].join(' -> ')}.`);
    for (const input of this.#entries.get(name)?.manifold.inputs ?? []) this.#refuseCycle(input, [...path, name]);
  }

  #setState(entry: Entry, state: Entry['state']): void {
    entry.state = state;
    this.#options.onReport?.(this.report());
  }

  #start(entry: Entry, delayMs: number): void {
    if (this.#ending.signal.aborted) return;
    entry.stop = new AbortController();
    this.#setState(entry, 'starting');
    entry.finished = this.#runWorker(entry, delayMs, entry.stop);
  }

  #stop(entry: Entry): void {
    if (entry.state === 'stopped') return;
    this.#setState(entry, 'stopping');
    entry.stop?.abort();
  }

  async #runWorker(entry: Entry, delayMs: number, stop: AbortController): Promise<void> {
    const { clock } = this.#options;
    let startedAt: number | undefined;
    let error: unknown;
    try {
      await clock.sleep(delayMs, stop.signal);
      const worker = await this.#callStart(entry.manifold, stop.signal);
      if (!stop.signal.aborted) {
        startedAt = clock.elapsed();
        Object.assign(entry, { output: worker.output, error: undefined, startCount: entry.startCount + 1 });
        this.#setState(entry, 'started');
        this.#restartDependents(entry);
      }
      await worker.done;
    } catch (caught) {
      if (caught !== stop.signal.reason) error = entry.manifold.filter ? entry.manifold.filter(caught) : caught;
    }
    const wasAsked = stop.signal.aborted;
    stop.abort(); // whatever it left listening
    if (startedAt !== undefined && clock.elapsed() - startedAt >= BACKOFF.forgetAfterMs) entry.recentFailures = 0;
    this.#afterStop(entry, error, wasAsked);
    if (startedAt !== undefined) this.#restartDependents(entry);
  }

  async #callStart({ inputs, start }: Manifold, signal: AbortSignal): Promise<Worker> {
    const running = inputs.flatMap((name) => this.#entries.get(name) ?? []).filter(({ state }) => state === 'started');
    const outputs = new Map(running.map(({ manifold, output }) => [manifold.name, output]));
    let expired = false;
    const snapshot: Inputs = {
      get<Output>(name: string): Output {
        if (expired) throw new Error(`Input "${name}" was asked for after the worker had started.`);
        if (outputs.has(name)) return outputs.get(name) as Output;
        throw new MissingInput(`Input "${name}" is ${inputs.includes(name) ? 'not running' : 'not declared'}.`);
      },
    };
    try {
      return await start(snapshot, signal);
    } finally {
      expired = true;
    }
  }

  #afterStop(entry: Entry, error: unknown, wasAsked: boolean): void {
    const { isFatal, worseOf = (earlier: unknown): unknown => earlier, onError } = this.#options;
    entry.output = undefined;
    entry.error = error === undefined || error instanceof Bounce ? undefined : messageOf(error);
    if (error instanceof Uninstall) this.#entries.delete(entry.manifold.name);
    this.#setState(entry, 'stopped');

    if (error instanceof Uninstall) return;
    if (error !== undefined && isFatal(error)) {
      this.#fatal = { error: this.#fatal ? worseOf(this.#fatal.error, error) : error };
      this.#ending.abort();
    } else if (wasAsked || error instanceof Bounce) {
      this.#start(entry, BOUNCE_MS);
    } else if (error !== undefined && !(error instanceof MissingInput)) {
      onError?.(entry.manifold.name, error);
      this.#start(entry, jittered(backoff(BACKOFF, ++entry.recentFailures), BACKOFF.jitter));
    }
  }

  #restartDependents({ manifold }: Entry): void {
    for (const dependent of this.#entries.values()) {
      if (!dependent.manifold.inputs.includes(manifold.name)) continue;
      if (dependent.state === 'stopped') this.#start(dependent, BOUNCE_MS);
      else this.#stop(dependent);
    }
  }
}
