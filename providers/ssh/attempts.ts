// When a failed object is tried again, and when its failure is taken to last.
import type { ErrorCode } from '../../shared/common/error-codes.ts';
import { toFailure } from '../../shared/common/errors.ts';
import type { ReportedFailure } from '../../electron/engine/platforms/provider-crd.ts';

const RETRY_MS = 2000;
const LASTING_RETRY_MS = 30_000;
/** Long enough for most servers to reboot. */
const HOST_PATIENCE_MS = 180_000;

/** For how long each failure may recur. Any other lasts from its first time. */
const PATIENCE_MS: Partial<Record<ErrorCode, number>> = {
  'host-unreachable': HOST_PATIENCE_MS,
  'ssh-cut': HOST_PATIENCE_MS,
  'job-lost': 3 * HOST_PATIENCE_MS,
  // A host that is being cleaned is free afterwards.
  'no-free-host': HOST_PATIENCE_MS,
  'api-unreachable': HOST_PATIENCE_MS,
  // A host that has just booted lets us in before all its services are up.
  'host-script-failed': 10_000,
  'etcd-failed': 60_000,
  unexpected: 30_000,
};
/** A quick one may come from a moment's trouble, such as an etcd election. A slow one has had its own retries. */
const QUICK_BOOTSTRAP_MS = 120_000;

/** The failures in a row of one object. */
export class Attempts {
  readonly #since = new Map<ErrorCode, number>();
  #bootstraps = 0;
  #isDue = true;
  readonly #patienceMs: number;

  /** No failure is waited out for longer than `patienceMs`. */
  constructor(patienceMs = Infinity) {
    this.#patienceMs = patienceMs;
  }

  get isDue(): boolean {
    return this.#isDue;
  }

  /** `retry` is called when the next attempt is due. */
  failed(error: unknown, startedAt: number, retry: () => void): ReportedFailure {
    const { code, message, remedy, logTail } = toFailure(error);
    const now = performance.now();
    const since = this.#since.get(code) ?? now;
    this.#since.set(code, since);
    const isLasting =
      code === 'bootstrap-failed'
        ? ++this.#bootstraps > 1 || now - startedAt > QUICK_BOOTSTRAP_MS
        : now - since >= Math.min(PATIENCE_MS[code] ?? 0, this.#patienceMs);
    const waitMs = isLasting ? LASTING_RETRY_MS : RETRY_MS;
    this.#isDue = false;
    setTimeout(() => {
      this.#isDue = true;
      retry();
    }, waitMs).unref();
    return { code, message, remedy, logTail: logTail ?? [], time: Date.now(), isLasting };
  }
}
