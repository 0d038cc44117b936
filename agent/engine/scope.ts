import { setMaxListeners } from 'node:events';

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
