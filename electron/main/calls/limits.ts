import { limitSignal } from '../../engine/runs/endings.ts';

/** For a call that the page waits on, and that has no Cancel. */
export function withinLimit(waitingFor = 'the API server', limitMs = 30_000): AbortSignal {
  return limitSignal(limitMs, waitingFor);
}

/** For a call that has time limits of its own. The page cannot cancel a call. */
export const UNCANCELLED = new AbortController().signal;
