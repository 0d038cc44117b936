/** Lets only so many tasks run at once. The others wait in the order in which they came. */
export class Semaphore {
  #free: number;
  readonly #waiting = new Set<() => void>();

  constructor(atOnce: number) {
    this.#free = atOnce;
  }

  async run<Result>(task: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.#free > 0) this.#free--;
    else await this.#wait(signal);
    try {
      return await task();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#free++;
    }
  }

  #wait(signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted();
    const turn = Promise.withResolvers<void>();
    const leave = (): void => {
      this.#waiting.delete(leave);
      signal?.removeEventListener('abort', leave);
      if (signal?.aborted) turn.reject(signal.reason);
      else turn.resolve();
    };
    this.#waiting.add(leave);
    signal?.addEventListener('abort', leave);
    return turn.promise;
  }
}
