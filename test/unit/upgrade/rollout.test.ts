import { expect, test } from 'vitest';
import { podsOf, rolloutOf } from '../../../shared/node/juju/rollout.ts';

const workload = (spec: object, observedGeneration = 2): any => ({
  kind: 'StatefulSet',
  metadata: { name: 'web', uid: 'mine', generation: 2 },
  spec,
  status: { observedGeneration },
});
const pod = (ordinal: number, { current = true, ready = true, owner = 'mine', container = {} } = {}): any => ({
  current,
  metadata: { name: `web-${ordinal}`, ownerReferences: [{ uid: owner }] },
  status: {
    phase: 'Running',
    conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }],
    containerStatuses: [{ name: 'main', restartCount: 0, ...container }],
  },
});
const judge = (owner: any, ...pods: any[]) => rolloutOf(owner, podsOf(owner, pods), (one: any) => one.current);

test('every pod must be new and ready, not only the first', () => {
  const two = workload({ replicas: 2 });
  expect(judge(two, pod(0), pod(1)).state).toBe('ready');
  expect(judge(two, pod(0))).toEqual({ state: 'rolling', message: '1 of 2 ready' });
  expect(judge(two, pod(0), pod(1, { ready: false })).state).toBe('rolling');
  expect(judge(two, pod(0), pod(1, { current: false })).state).toBe('rolling');
  expect(judge(two, pod(0), pod(1, { owner: 'theirs' })).state).toBe('rolling');
});

test('zero replicas are ready once the controller has seen the change', () => {
  expect(judge(workload({ replicas: 0 }, 1)).state).toBe('rolling');
  expect(judge(workload({ replicas: 0 })).state).toBe('ready');
});

test('pods below a partition are not waited for', () => {
  const held = pod(0, { current: false });
  const partitioned = workload({ replicas: 2, updateStrategy: { rollingUpdate: { partition: 1 } } });
  expect(judge(partitioned, held, pod(1))).toEqual({ state: 'ready', held: [held] });
});

test("a second crash of a new pod is a failure; a first one, or an old pod's, is not", () => {
  const crashed = (restartCount: number, current = true) =>
    pod(0, {
      current,
      ready: false,
      container: { restartCount, state: { terminated: { exitCode: 3, reason: 'Error' } } },
    });
  const one = workload({ replicas: 1 });
  expect(judge(one, crashed(0)).state).toBe('rolling');
  expect(judge(one, crashed(5, false)).state).toBe('rolling');
  expect(judge(one, crashed(1))).toMatchObject({
    problem: { message: 'container main of pod web-0 keeps exiting with code 3 (Error)' },
  });
});
