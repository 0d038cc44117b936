import { limitSignal } from '../engine/runs/endings.ts';
import type { Invocation } from './invocation.ts';

const ANSWER_LIMIT_MS = 60_000;

/** For a question to a server outside any run: aborts on an interrupt, and at the time limit. */
export function withinLimit(
  { interrupted, timeoutMs = ANSWER_LIMIT_MS }: Invocation,
  server = 'the API server',
): AbortSignal {
  return AbortSignal.any([interrupted, limitSignal(timeoutMs, server)]);
}
