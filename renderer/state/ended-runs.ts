import { isActive, type RunSnapshot } from '../../shared/common/runs.ts';

/** The runs that have ended between two lists, even if the first did not have them yet. */
export function endedSince(before: RunSnapshot[], now: RunSnapshot[]): RunSnapshot[] {
  const hadEnded = new Set(before.filter((run) => !isActive(run.status)).map((run) => run.id));
  return now.filter((run) => !isActive(run.status) && !hadEnded.has(run.id));
}
