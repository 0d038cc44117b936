import { Bell } from '../engine/bell.ts';
import type { Clock } from '../engine/clock.ts';

/** `ops` caches `is-leader` for this long. */
export const LEADERSHIP_GUARANTEE_MS = 30_000;

/** The one lease of an application. */
export interface LeaderLease {
  /** When granted, it lasts `durationMs` from the returned `Clock.elapsed` time. */
  claim: (unit: string, durationMs: number, signal: AbortSignal) => Promise<{ since: number } | undefined>;
  /** Resolves when a claim is worth trying again. */
  untilFree: (signal: AbortSignal) => Promise<void>;
  /** Does nothing unless `unit` holds it. */
  release: (unit: string, signal: AbortSignal) => Promise<void>;
}

export interface TrackerOptions {
  unit: string;
  lease: LeaderLease;
  clock: Clock;
  guaranteeMs: number;
  onChange: () => void;
}

/** Claims leadership for one unit, and keeps it. */
export class LeadershipTracker {
  readonly #options: TrackerOptions;
  readonly #changes = new Bell();
  /** Until when a "yes" may be given; `denied` for a follower. */
  #standing: number | 'denied' = -Infinity;

  constructor(options: TrackerOptions) {
    this.#options = options;
  }

  /** Ends only by throwing. */
  async run(signal: AbortSignal): Promise<void> {
    const { unit, lease, clock, guaranteeMs, onChange } = this.#options;
    for (;;) {
      const granted = await lease.claim(unit, 2 * guaranteeMs, signal);
      const changed = (this.#standing === 'denied') === Boolean(granted);
      this.#standing = granted ? granted.since + guaranteeMs : 'denied';
      this.#changes.ring();
      if (changed) onChange();
      if (granted) await clock.sleep(granted.since + guaranteeMs - clock.elapsed(), signal);
      else await lease.untilFree(signal);
    }
  }

  /** A "yes" holds for the whole guarantee, so while a renewal is overdue there is no answer. */
  async isLeader(signal: AbortSignal): Promise<boolean> {
    for (;;) {
      if (this.#standing === 'denied') return false;
      if (this.#options.clock.elapsed() < this.#standing) return true;
      await this.#changes.wait(this.#changes.rings, signal);
    }
  }

  async untilLeader(signal: AbortSignal): Promise<void> {
    while (!(await this.isLeader(signal))) await this.#changes.until(() => this.#standing !== 'denied', signal);
  }

  untilFollower(signal: AbortSignal): Promise<void> {
    return this.#changes.until(() => this.#standing === 'denied', signal);
  }
}
