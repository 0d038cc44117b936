import { pause } from '../../shared/node/async/wait.ts';

export interface Clock {
  /** Milliseconds since the epoch. */
  now: () => number;
  /** Milliseconds since some fixed moment. Setting the date does not move it. */
  elapsed: () => number;
  /** Throws the signal's reason. */
  sleep: (ms: number, signal: AbortSignal) => Promise<void>;
}

/** A timer longer than this would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  async sleep(ms, signal) {
    signal.throwIfAborted();
    for (let left = ms; left > 0; left -= LONGEST_TIMER_MS) await pause(Math.min(left, LONGEST_TIMER_MS), signal);
  },
};

/** `ms`, give or take at most `fraction` of it. */
export function jittered(ms: number, fraction: number): number {
  return ms * (1 + fraction * (2 * Math.random() - 1));
}
