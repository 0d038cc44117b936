import { Bell } from '../engine/bell.ts';

/** Keeps readers out of a charm directory while it is not fit to be used. It starts locked. */
export class CharmGuard {
  readonly #changes = new Bell();
  #locked = true;
  #readers = 0;

  /** Waits until the directory is unlocked. */
  async visit<Result>(read: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    while (this.#locked) await this.#changes.wait(this.#changes.rings, signal);
    this.#readers++;
    try {
      return await read();
    } finally {
      this.#readers--;
      this.#changes.ring();
    }
  }

  /** Lets no new reader in, and waits for those inside. */
  async lock(signal: AbortSignal): Promise<void> {
    this.#locked = true;
    await this.#changes.until(() => this.#readers === 0, signal);
  }

  unlock(): void {
    this.#locked = false;
    this.#changes.ring();
  }
}
