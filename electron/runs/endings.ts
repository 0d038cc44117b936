// The two ways in which a wait is ended from outside.
import { SlipwayError } from '../../shared/errors.ts';
import { formatDuration } from './duration.ts';

export const DEFAULT_TIMEOUT_MS = 10 * 60_000;

export class Cancelled extends SlipwayError {
  constructor(remedy = 'Run the command again.') {
    super('interrupted', 'Interrupted.', { remedy });
  }
}

export function timedOut(limitMs: number, waitingFor: string | undefined): SlipwayError {
  const wait = waitingFor ? ` while waiting for ${waitingFor}` : '';
  return new SlipwayError('timeout', `Gave up after ${formatDuration(limitMs)}${wait}.`, {
    remedy: 'The logs may say what held it up. Try again, with a longer --timeout if this machine is busy.',
  });
}
