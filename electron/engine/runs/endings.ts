// The two ways in which a wait is ended from outside.
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { Trouble } from '../../../shared/common/runs.ts';
import { formatDuration } from '../../../shared/common/duration.ts';

export class Cancelled extends SlipwayError {
  constructor(remedy = 'Run the command again.') {
    super('interrupted', 'Interrupted.', { remedy });
  }
}

export function timedOut(limitMs: number, waitingFor: string | undefined, trouble?: Trouble): SlipwayError {
  const wait = waitingFor ? ` while waiting for ${waitingFor}` : '';
  const cause = trouble ? ` ${trouble.source} reports: ${trouble.message}` : '';
  return new SlipwayError('timeout', `Gave up after ${formatDuration(limitMs)}${wait}.${cause}`, {
    remedy:
      trouble?.remedy ??
      'The logs may say what held it up. If this machine is busy, try again with a longer --timeout, or raise the time limit in the settings.',
  });
}

/** Aborts with `timedOut`, and does not keep the process alive until then. */
export function limitSignal(limitMs: number, waitingFor: string): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(timedOut(limitMs, waitingFor)), limitMs).unref();
  return late.signal;
}
