import { isActive, type RunSnapshot } from '../../shared/common/runs.ts';

export interface ShownRun {
  run: RunSnapshot;
  /** Whether this app started it. Another process's run can only be watched. */
  isOwn: boolean;
}

interface Candidates {
  own: RunSnapshot | undefined;
  stored: RunSnapshot | undefined;
  clusterExists: boolean;
}

/** A cluster's latest run. Our own copy is fresher than the one on disk, and is all that is left after a delete. */
export function chooseRun({ own, stored, clusterExists }: Candidates): ShownRun | undefined {
  if (stored && (!own || stored.startedAt > own.startedAt)) return { run: stored, isOwn: false };
  if (!own) return undefined;
  const deletedElsewhere = !stored && !clusterExists && own.status === 'succeeded' && own.operation !== 'delete';
  return deletedElsewhere ? undefined : { run: own, isOwn: true };
}

export function isStalled({ status }: Pick<RunSnapshot, 'status'>): boolean {
  return !isActive(status) && status !== 'succeeded';
}
