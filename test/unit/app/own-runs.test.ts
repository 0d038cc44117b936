import { once } from 'node:events';
import { expect, test } from 'vitest';
import { OwnRuns } from '../../../electron/main/own-runs.ts';
import { Run } from '../../../electron/engine/runs/run.ts';

function endlessRun(cluster: string): Run {
  const run = async ({ signal }) => {
    await once(signal, 'abort');
    signal.throwIfAborted();
  };
  const nothing = async () => {};
  const steps = [{ id: 'wait', title: 'Wait', run }];
  return new Run({ cluster, operation: 'create', steps, timeoutMs: 60_000, log() {}, save: nothing, release: nothing });
}

test('closing cancels every run, also one that is still taking its lock, and refuses more', async () => {
  const runs = new OwnRuns();
  await runs.start(async () => endlessRun('first'));
  const locked = Promise.withResolvers<Run>();
  const starting = runs.start(() => locked.promise);

  const closed = runs.close();
  locked.resolve(endlessRun('second'));
  await Promise.all([starting, closed]);

  expect(runs.snapshots.map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
  expect(runs.isIdle).toBe(true);
  await expect(runs.start(async () => endlessRun('third'))).rejects.toThrow('quitting');
});

test('a run that is refused does not hold up quitting', async () => {
  const runs = new OwnRuns();
  await expect(runs.start(() => Promise.reject(new Error('busy')))).rejects.toThrow('busy');
  await expect.poll(() => runs.isIdle).toBe(true);
});
