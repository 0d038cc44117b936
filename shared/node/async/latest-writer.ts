/** Saves a value that changes faster than a disk syncs: one write at a time, and always the newest. */
export class LatestWriter<Value> {
  readonly #save: (value: Value) => Promise<void>;
  #waiting: { value: Value } | undefined;
  #done: Promise<void> = Promise.resolve();

  /** `save` deals with its own errors. */
  constructor(save: (value: Value) => Promise<void>) {
    this.#save = save;
  }

  /** Resolves once this value, or a newer one, is saved. */
  write(value: Value): Promise<void> {
    if (this.#waiting) {
      this.#waiting.value = value;
      return this.#done;
    }
    const next = { value };
    this.#waiting = next;
    this.#done = this.#done.then(() => {
      this.#waiting = undefined;
      return this.#save(next.value);
    });
    return this.#done;
  }
}
