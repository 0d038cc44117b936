import { expect, test } from 'vitest';
import { chooseRun } from '../../../renderer/run/choose-run.ts';
import { presentProcesses } from '../../../shared/common/run-as-known.ts';
import { endedSince } from '../../../renderer/state/ended-runs.ts';
import type { RunSnapshot } from '../../../shared/common/runs.ts';

const run = (change: Partial<RunSnapshot>): RunSnapshot => ({
  id: 'a',
  cluster: 'demo',
  operation: 'create',
  status: 'succeeded',
  startedAt: 1,
  steps: [],
  processes: [],
  notes: [],
  ...change,
});

test('our own copy of a run beats the one on disk', () => {
  const own = run({});
  expect(chooseRun({ own, stored: run({ status: 'running' }), clusterExists: true })).toEqual({
    run: own,
    isOwn: true,
  });
});

test('a later run by another process is shown, and is not ours to cancel', () => {
  const stored = run({ id: 'b', operation: 'stop', startedAt: 2 });
  expect(chooseRun({ own: run({}), stored, clusterExists: true })).toEqual({ run: stored, isOwn: false });
});

test('our own delete outlasts its cluster, and our create does not', () => {
  const gone = { stored: undefined, clusterExists: false };
  expect(chooseRun({ ...gone, own: run({ operation: 'delete' }) })?.isOwn).toBe(true);
  expect(chooseRun({ ...gone, own: run({}) })).toBeUndefined();
});

test('a killed run shows its processes as stopped, and those of the cluster as they are now', () => {
  const process = (name, state) => ({ name, state, restarts: 0 });
  const killed = run({
    status: 'interrupted',
    processes: [process('etcd', 'healthy'), process('node/etcd', 'starting')],
  });
  expect(presentProcesses(killed, [process('node/etcd', 'healthy')])).toEqual([
    process('etcd', 'stopped'),
    process('node/etcd', 'healthy'),
  ]);
});

test('a run is announced once, even if it was never seen under way', () => {
  const before = [run({ id: 'told' }), run({ id: 'slow', status: 'running' })];
  const now = [
    run({ id: 'told' }),
    run({ id: 'slow' }),
    run({ id: 'quick', status: 'failed' }),
    run({ id: 'new', status: 'running' }),
  ];
  expect(endedSince(before, now).map(({ id }) => id)).toEqual(['slow', 'quick']);
});
