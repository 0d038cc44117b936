import { setMaxListeners } from 'node:events';
import { unlessAborted } from '../../electron/process/wait.ts';
import type { Clock } from './clock.ts';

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

export function untilAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}

/** A signal that aborts when a parent does, when asked, or at the end of a `using` block. */
export class Scope implements Disposable {
  readonly #controller = new AbortController();

  constructor(...parents: AbortSignal[]) {
    setMaxListeners(0, this.signal); // one for each unit, watch and request
    for (const parent of parents) {
      if (parent.aborted) this.abort(parent.reason);
      else parent.addEventListener('abort', () => this.abort(parent.reason), { signal: this.signal });
    }
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  readonly abort = (reason?: unknown): void => this.#controller.abort(reason);

  [Symbol.dispose](): void {
    this.abort();
  }
}
