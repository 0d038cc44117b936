const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 30_000;

/** Runs `reconcile` for a key whenever asked: never twice at once for one key, and again after a failure. */
export class Reconciler {
  readonly #reconcile: (key: string) => Promise<void>;
  readonly #onError: (error: unknown, key: string) => void;
  readonly #signal: AbortSignal;
  /** The keys at work, and whether each was asked for again meanwhile. */
  readonly #busy = new Map<string, boolean>();
  readonly #retries = new Map<string, { ms: number; timer: NodeJS.Timeout }>();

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
      const ms = retry ? Math.min(retry.ms * 2, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
      this.#retries.set(key, { ms, timer: setTimeout(() => this.request(key), ms).unref() });
    }
    const askedAgain = this.#busy.get(key);
    this.#busy.delete(key);
    if (askedAgain) this.request(key);
  }
}
