import { unlessAborted } from '../../shared/node/async/wait.ts';
import type { Clock } from './clock.ts';
import { untilAborted } from './scope.ts';

/** Wakes whoever waits for something to change. Rings that nobody has looked at yet collapse into one. */
export class Bell {
  readonly #waiting = new Set<() => void>();
  #rings = 0;

  /** Read this before looking at what may change and give it to `wait`, so that no ring in between is missed. */
  get rings(): number {
    return this.#rings;
  }

  readonly ring = (): void => {
    this.#rings++;
    for (const wake of this.#waiting) wake();
  };

  onRing(listener: () => void, signal: AbortSignal): void {
    this.#waiting.add(listener);
    void untilAborted(signal).then(() => this.#waiting.delete(listener));
  }

  async wait(seen: number, signal: AbortSignal, limit?: { clock: Clock; ms: number }): Promise<void> {
    signal.throwIfAborted();
    if (seen !== this.#rings) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const finished = new AbortController();
    this.#waiting.add(resolve);
    if (limit && limit.ms < Infinity) limit.clock.sleep(limit.ms, finished.signal).then(resolve, () => undefined);
    try {
      await unlessAborted(promise, signal);
    } finally {
      this.#waiting.delete(resolve);
      finished.abort();
    }
  }

  async until(isSo: () => boolean, signal: AbortSignal): Promise<void> {
    while (!isSo()) await this.wait(this.#rings, signal);
  }
}
