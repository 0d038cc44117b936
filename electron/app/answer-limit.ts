import { timedOut } from '../runs/endings.ts';

/** For a call that the page waits on, and that has no Cancel. */
export function withinLimit(waitingFor = 'the API server', limitMs = 30_000): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(timedOut(limitMs, waitingFor)), limitMs).unref();
  return late.signal;
}
