import { Cancelled, limitSignal } from '../engine/runs/endings.ts';
import type { Output } from './output.ts';

const ANSWER_LIMIT_MS = 60_000;

/** What every command is given. */
export interface Invocation {
  output: Output;
  yes: boolean;
  timeoutMs: number | undefined;
  /** Aborts on Ctrl-C, SIGTERM or a hang-up. */
  interrupted: AbortSignal;
}

export function invocation(output: Output, { yes = false, timeout }: { yes?: boolean; timeout?: number }): Invocation {
  const interruption = new AbortController();
  let firstAt = 0;
  const interrupt = (): void => {
    // npm and shells pass a terminal's Ctrl-C on, so one press can arrive twice.
    if (interruption.signal.aborted && performance.now() - firstAt > 1000) output.leaveNow(new Cancelled());
    if (interruption.signal.aborted) return;
    firstAt = performance.now();
    interruption.abort(new Cancelled());
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, interrupt);
  return { output, yes, timeoutMs: timeout, interrupted: interruption.signal };
}

/** For a question to a server outside any run: aborts on an interrupt, and at the time limit. */
export function withinLimit(
  { interrupted, timeoutMs = ANSWER_LIMIT_MS }: Invocation,
  server = 'the API server',
): AbortSignal {
  return AbortSignal.any([interrupted, limitSignal(timeoutMs, server)]);
}
