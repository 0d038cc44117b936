import { Cancelled } from '../engine/runs/endings.ts';
import type { Output } from './output.ts';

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
