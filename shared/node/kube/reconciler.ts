import { backoff } from '../async/wait.ts';

const BACKOFF = { firstMs: 50, longestMs: 30_000 };

/** Runs `reconcile` for a key whenever asked: never twice at once for one key, and again after a failure. */
export class Reconciler {
  readonly #reconcile: (key: string) => Promise<void>;
  readonly #onError: (error: unknown, key: string) => void;
  readonly #signal: AbortSignal;
  /** The keys being reconciled, and whether each was requested again meanwhile. */
  readonly #busy = new Map<string, boolean>();
  readonly #retries = new Map<string, { failures: number; timer: NodeJS.Timeout }>();

  constructor(
    reconcile: (key: string) => Promise<void>,
    onError: (error: unknown, key: string) => void,
    signal: AbortSignal,
  ) {
    this.#reconcile = reconcile;
    this.#onError = onError;
    this.#signal = signal;
  }

  request(key: string): void {
    if (this.#signal.aborted) return;
    const wasBusy = this.#busy.has(key);
    this.#busy.set(key, wasBusy);
    if (!wasBusy) void this.#work(key);
  }

  async #work(key: string): Promise<void> {
    const retry = this.#retries.get(key);
    clearTimeout(retry?.timer);
    this.#retries.delete(key);
    try {
      await this.#reconcile(key);
    } catch (error) {
      if (!this.#signal.aborted) this.#onError(error, key);
      const failures = (retry?.failures ?? 0) + 1;
      this.#retries.set(key, {
        failures,
        timer: setTimeout(() => this.request(key), backoff(BACKOFF, failures)).unref(),
      });
    }
    const askedAgain = this.#busy.get(key);
    this.#busy.delete(key);
    if (askedAgain) this.request(key);
  }
}
