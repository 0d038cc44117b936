import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../../../agent/engine/clock.ts';
import { unlessAborted } from '../../../shared/node/async/wait.ts';

/** Time that passes only when a test says so. */
export class ManualClock implements Clock {
  #time = 0;
  readonly #sleepers = new Set<{ until: number; wake: () => void }>();

  now = () => Date.UTC(2030, 0, 1) + this.#time;
  elapsed = () => this.#time;
  sleep = async (ms: number, signal: AbortSignal) => {
    signal.throwIfAborted();
    if (ms <= 0) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const sleeper = { until: this.#time + ms, wake: resolve };
    this.#sleepers.add(sleeper);
    await unlessAborted(promise, signal).finally(() => this.#sleepers.delete(sleeper));
  };

  /** How long each sleeper has left, shortest first. */
  get waits() {
    return [...this.#sleepers].map(({ until }) => until - this.#time).sort((a, b) => a - b);
  }

  /** Wakes each sleeper at its own moment, and lets it run. */
  async advance(ms: number) {
    const end = this.#time + ms;
    for (;;) {
      await setImmediate();
      const [next] = [...this.#sleepers].filter(({ until }) => until <= end).sort((a, b) => a.until - b.until);
      if (!next) break;
      this.#time = Math.max(this.#time, next.until);
      this.#sleepers.delete(next);
      next.wake();
    }
    this.#time = end;
  }
}
