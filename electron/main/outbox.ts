/**
 * Back-pressure for one subscription. One message is in flight at a time, and of those that arrive meanwhile only
 * the latest waits, so a slow page never makes a queue grow.
 */
export class Outbox<Value> {
  readonly #send: (value: Value) => void;
  #waiting: { value: Value } | undefined;
  #inFlight = false;

  constructor(send: (value: Value) => void) {
    this.#send = send;
  }

  push(value: Value): void {
    this.#waiting = { value };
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
