import { type Watch, watchUntil } from './wait.ts';

/** The newest value of something that is being watched, which any number of steps can wait on in turn. */
export class Latest<Value> {
  readonly #listeners = new Set<(value: Value) => void>();
  #current: { value: Value } | undefined;

  get value(): Value | undefined {
    return this.#current?.value;
  }

  set(value: Value): void {
    this.#current = { value };
    for (const listener of this.#listeners) listener(value);
  }

  /** `onWait` hears each value that is not yet the wanted one. */
  async until(isWanted: (value: Value) => boolean, onWait: (value: Value) => void, signal: AbortSignal): Promise<void> {
    const watch: Watch<Value> = (listener, finished) => {
      this.#listeners.add(listener);
      finished.addEventListener('abort', () => this.#listeners.delete(listener));
      if (this.#current) listener(this.#current.value);
    };
    await watchUntil(watch, (value) => isWanted(value) || void onWait(value), signal);
  }
}
