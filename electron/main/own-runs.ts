import { SlipwayError } from '../../shared/common/errors.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { Cancelled } from '../engine/runs/endings.ts';
import type { Run } from '../engine/runs/run.ts';

type RunHandle = Pick<Run, 'snapshot' | 'finished' | 'subscribe' | 'cancel'>;

/** The runs that this app started. They belong to the main process, so they outlast any reload of the page. */
export class OwnRuns {
  /** A cluster's latest run, by its name. A model can have several at once, so those are kept by id. */
  readonly #latest = new Map<string, RunHandle>();
  /** Each settles when a run has cleaned up. A run counts from the moment that it is asked for. */
  readonly #unfinished = new Set<Promise<unknown>>();
  readonly #listeners = new Set<(runs: RunSnapshot[]) => void>();
  readonly #closing = new AbortController();

  get snapshots(): RunSnapshot[] {
    return [...this.#latest.values()].map((run) => run.snapshot);
  }

  get isIdle(): boolean {
    return this.#unfinished.size === 0;
  }

  /** `closing` ends the planning, such as the checks before a create, when the app quits. */
  async start(begin: (closing: AbortSignal) => Promise<RunHandle>): Promise<RunSnapshot> {
    if (this.#closing.signal.aborted) {
      throw new SlipwayError('quitting', 'Slipway is quitting.', { remedy: 'Open Slipway again, then try again.' });
    }
    const starting = this.#track(begin);
    const finished = starting
      .then((run) => run.finished)
      .catch(() => undefined)
      .finally(() => this.#unfinished.delete(finished));
    this.#unfinished.add(finished);
    return (await starting).snapshot;
  }

  cancel(id: string): void {
    for (const run of this.#latest.values()) if (run.snapshot.id === id) run.cancel();
  }

  /** Cancels every run, refuses new ones, and resolves when all have cleaned up. */
  async close(): Promise<void> {
    this.#closing.abort(new Cancelled());
    for (const run of this.#latest.values()) run.cancel();
    await Promise.all(this.#unfinished);
  }

  watch(listener: (runs: RunSnapshot[]) => void, signal: AbortSignal): void {
    this.#listeners.add(listener);
    signal.addEventListener('abort', () => this.#listeners.delete(listener));
    listener(this.snapshots);
  }

  async #track(begin: (closing: AbortSignal) => Promise<RunHandle>): Promise<RunHandle> {
    const run = await begin(this.#closing.signal);
    const { id, cluster, model } = run.snapshot;
    this.#latest.set(model ? id : cluster, run);
    const unsubscribe = run.subscribe(() => this.#publish());
    void run.finished.then(unsubscribe);
    this.#publish();
    if (this.#closing.signal.aborted) run.cancel();
    return run;
  }

  #publish(): void {
    const { snapshots } = this;
    for (const listener of this.#listeners) listener(snapshots);
  }
}
