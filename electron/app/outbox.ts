/**
 * Back-pressure for one subscription. One message is in flight at a time, and whatever arrives meanwhile is merged
 * into a single waiting one, so a slow page never makes a queue grow.
 */
export class Outbox<Value> {
  readonly #send: (value: Value) => void;
  readonly #merge: (waiting: Value, next: Value) => Value;
  #waiting: { value: Value } | undefined;
  #inFlight = false;

  constructor(send: (value: Value) => void, merge: (waiting: Value, next: Value) => Value = (_waiting, next) => next) {
    this.#send = send;
    this.#merge = merge;
  }

  push(value: Value): void {
    this.#waiting = { value: this.#waiting ? this.#merge(this.#waiting.value, value) : value };
    this.#flush();
  }

  acknowledge(): void {
    this.#inFlight = false;
    this.#flush();
  }

  #flush(): void {
    if (this.#inFlight || !this.#waiting) return;
    const { value } = this.#waiting;
    this.#waiting = undefined;
    this.#inFlight = true;
    this.#send(value);
  }
}
