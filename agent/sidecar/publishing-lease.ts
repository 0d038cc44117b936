import type { KubernetesStatusBoard } from '../store/status-board.ts';
import type { LeaderLease } from '../uniter/leadership.ts';

/** Whoever holds the lease publishes the application's status, and has read it before the charm learns that it leads. */
export function publishingLease(lease: LeaderLease, board: KubernetesStatusBoard): LeaderLease {
  return {
    async claim(unit, durationMs, signal) {
      const granted = await lease.claim(unit, durationMs, signal);
      if (granted) await board.lead(granted.since + durationMs, signal);
      return granted;
    },
    untilFree: (signal) => lease.untilFree(signal),
    async release(unit, signal) {
      await board.resign(signal);
      await lease.release(unit, signal);
    },
  };
}
