// What the desktop is told about the window's runs.
import { isActive, type RunSnapshot } from '../../shared/common/runs.ts';

/** Whoever starts a shorter run is still looking at it. */
const LONG_RUN_MS = 10_000;

/** From 0 to 1 over all that are under way, where a step that has begun counts half. Reconciling has no end. */
export function progressOf(runs: readonly RunSnapshot[]): number | undefined {
  const steps = runs
    .filter(({ status, operation }) => isActive(status) && operation !== 'reconcile')
    .flatMap((run) => run.steps);
  if (steps.length === 0) return undefined;
  const done = steps.reduce((sum, { status }) => sum + (status === 'pending' ? 0 : status === 'running' ? 0.5 : 1), 0);
  return done / steps.length;
}

/** The long runs that have just succeeded or failed. One that was cancelled is no news to whoever cancelled it. */
export function newlyEnded(before: readonly RunSnapshot[], after: readonly RunSnapshot[]): RunSnapshot[] {
  const wasActive = new Set(before.filter(({ status }) => isActive(status)).map(({ id }) => id));
  return after.filter(
    ({ id, status, startedAt, endedAt = startedAt }) =>
      wasActive.has(id) && (status === 'succeeded' || status === 'failed') && endedAt - startedAt >= LONG_RUN_MS,
  );
}
