import { describe, expect, test } from 'vitest';
import { recordObject } from '../../../shared/node/juju/records.ts';
import { modelViewOf } from '../../../electron/engine/models/views/model-view.ts';
import { CURRENT_LABELS, MADE_BY } from '../../../shared/node/juju/labels.ts';
import { APPLICATION_LABEL } from '../../../shared/common/models/records.ts';
import { CHARM_VERSION_ANNOTATION } from '../../../shared/node/juju/sidecar-pod.ts';
import { applicationRecord, charmInfo } from '../../support/models/workloads.ts';

const ACTIVE = { status: 'active', message: 'serving', since: 1 } as const;
const conditions = (Ready: string, ContainersReady = Ready) =>
  Object.entries({ Ready, ContainersReady }).map(([type, status]) => ({ type, status }));
const running = (name: string) => ({ name, restartCount: 0, state: { running: {} } });
const CONTAINERS = ['charm', 'juju-operator'].map(running);
const READY = { phase: 'Running', conditions: conditions('True'), containerStatuses: CONTAINERS };
const UNREADY = { ...READY, conditions: conditions('False') };
const MARKED = { ...READY, conditions: conditions('False', 'True') };
const STARTING = { phase: 'Running', conditions: conditions('False') };
const UNPLACED = { conditions: [{ type: 'PodScheduled', status: 'False', message: 'cordoned' }] };
const CRASHING = {
  ...UNREADY,
  containerStatuses: [
    ...CONTAINERS,
    { name: 'main', restartCount: 3, state: { waiting: { reason: 'CrashLoopBackOff' } } },
  ],
};

const object = (kind: string, name: string, metadata = {}, rest = {}): any => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace: 'shop', uid: name, ...metadata },
  ...rest,
});
const pod = (name: string, metadata: object, status: object = READY, nodeName = 'a') =>
  object('Pod', name, metadata, { spec: { nodeName }, status });
const node = (name: string, ready: string) => object('Node', name, {}, { status: { conditions: conditions(ready) } });
const workload = (kind: string, name: string, labels: object, annotations = {}) =>
  object(
    kind,
    name,
    { labels: { ...MADE_BY, ...labels } },
    {
      spec: { replicas: 1, template: { metadata: { annotations }, spec: { containers: [] } } },
      status: { replicas: 1, updatedReplicas: 1, readyReplicas: 1 },
    },
  );
const unit = (number: number, more = {}) =>
  recordObject('shop', 'unit-status', {
    format: 1,
    name: `web/${number}`,
    observedRevision: 1,
    agent: { state: 'idle', message: '' },
    workload: ACTIVE,
    pod: { name: `web-${number}`, uid: `web-${number}`, address: '10.0.0.9', ready: true },
    ports: [],
    history: [],
    ...more,
  });
const status = (state: 'ready' | 'none' = 'ready') =>
  recordObject('shop', 'application-status', {
    format: 1,
    name: 'web',
    observedRevision: 1,
    agentVersion: '1.0.0',
    status: ACTIVE,
    charmStatus: ACTIVE,
    workloadVersion: '',
    leader: 'web/0',
    workload: { state, message: '' },
    engine: [{ name: 'uniter', state: 'started', inputs: [], startCount: 1 }],
    removed: false,
  });
const record = (layout: 'sidecar' | 'podspec', scale = 1) =>
  recordObject('shop', 'application', applicationRecord('web', charmInfo({}, { layout }), { scale }));

const MODEL = {
  deployment: workload('Deployment', 'modeloperator', {}),
  modelPod: pod('modeloperator-x', { labels: CURRENT_LABELS.modelOperator }, READY, 'b'),
  node: node('a', 'True'),
  unit: unit(0),
  status: status(),
};
const sidecarPod = (state: object = READY, metadata = {}, number = 0) =>
  pod(`web-${number}`, { ownerReferences: [{ uid: 'web' }], ...metadata }, state);
const SIDECAR = {
  ...MODEL,
  record: record('sidecar'),
  set: workload('StatefulSet', 'web', { [APPLICATION_LABEL]: 'web' }, { [CHARM_VERSION_ANNOTATION]: '1' }),
  pod: sidecarPod(),
};
const operatorPod = (state: object = READY) =>
  pod('web-operator-0', { labels: CURRENT_LABELS.operator('web') }, state, 'b');
const workloadPod = (state: object = READY) =>
  pod('web-abc', { labels: { [APPLICATION_LABEL]: 'web' }, annotations: { 'unit.juju.is/id': 'web/0' } }, state);
const PODSPEC = {
  ...MODEL,
  record: record('podspec'),
  set: workload('StatefulSet', 'web-operator', CURRENT_LABELS.operator('web')),
  operatorPod: operatorPod(),
  pod: workloadPod(),
};

const viewOf = (parts: object, problem?: string) => modelViewOf('', Object.values(parts).filter(Boolean), problem);

/** The model's status, the application's, and its first unit's workload and agent. */
function statusesOf(parts: object, problem?: string) {
  const { model, applications } = viewOf(parts, problem);
  const [{ standing, status, units }] = applications;
  expect(status?.status).toMatchObject(standing);
  return [model?.standing.status, standing.status, units[0].workload.status, units[0].agent.state].join(' ');
}

const FAILED_HOOK = { unit: unit(0, { agent: { state: 'error', message: 'hook failed: "start"' } }) };

describe('records that say active', () => {
  test.each([
    ['all runs', {}, 'active active active idle'],
    ['no node may be seen', { node: undefined }, 'active active active idle'],
    ['the pod is gone', { pod: undefined }, 'waiting waiting waiting lost'],
    ['the pod has no node', { pod: sidecarPod(UNPLACED, { uid: 'new' }) }, 'waiting waiting waiting lost'],
    ['the pod is stopping', { pod: sidecarPod(READY, { deletionTimestamp: 'now' }) }, 'waiting waiting waiting lost'],
    ['the pod is a new one', { pod: sidecarPod(UNREADY, { uid: 'new' }) }, 'waiting waiting waiting allocating'],
    ['its containers restart', { pod: sidecarPod(STARTING) }, 'waiting waiting waiting allocating'],
    ['the pod is not ready', { pod: sidecarPod(UNREADY) }, 'waiting waiting waiting idle'],
    ['the node is silent', { node: node('a', 'Unknown') }, 'unknown unknown unknown lost'],
    ['the node has restarted', { pod: sidecarPod(MARKED) }, 'unknown unknown unknown lost'],
    ['the workload crashes', { pod: sidecarPod(CRASHING) }, 'error error error idle'],
    ['a hook has failed', FAILED_HOOK, 'error error error error'],
    ['the StatefulSet is gone', { set: undefined, pod: undefined }, 'error error waiting lost'],
    ['the record is gone', { record: undefined }, 'error error active idle'],
    ['a second unit has not started', { record: record('sidecar', 2) }, 'waiting waiting active idle'],
    ['a second unit has lost its pod', { record: record('sidecar', 2), other: unit(1) }, 'waiting waiting active idle'],
    ["the model operator's pod is gone", { modelPod: undefined }, 'waiting active active idle'],
  ])('of a sidecar charm, when %s', (_when, change, expected) => {
    expect(statusesOf({ ...SIDECAR, ...change })).toBe(expected);
  });

  test.each([
    ['all runs', {}, 'active active active idle'],
    ['it sets no pod spec', { pod: undefined, status: status('none') }, 'active active active idle'],
    ["the workload's pod is gone", { pod: undefined }, 'waiting waiting waiting idle'],
    ["the workload's node is silent", { node: node('a', 'False') }, 'unknown unknown unknown idle'],
    ['the workload crashes', { pod: workloadPod(CRASHING) }, 'error error error idle'],
    ["the operator's pod is gone", { operatorPod: undefined }, 'waiting waiting waiting lost'],
    ["the operator's node has restarted", { operatorPod: operatorPod(MARKED) }, 'unknown unknown unknown lost'],
    ['a hook has failed', FAILED_HOOK, 'error error error error'],
    [
      'only its workload is left',
      { record: undefined, set: undefined, operatorPod: undefined },
      'error error waiting lost',
    ],
  ])('of a podspec charm, when %s', (_when, change, expected) => {
    expect(statusesOf({ ...PODSPEC, ...change })).toBe(expected);
  });

  test.each([
    ['sidecar', SIDECAR],
    ['podspec', PODSPEC],
  ])('leave nothing green in the view of a %s charm whose cluster does not answer', (_layout, parts) => {
    expect(statusesOf(parts, 'refused')).toBe('unknown unknown unknown lost');
    expect(JSON.stringify(viewOf(parts))).toMatch(/"active".*"leader":/);
    expect(JSON.stringify(viewOf(parts, 'refused'))).not.toMatch(/"active"|"leader":|"started"|:"ready"|"ready":true/);
  });
});

test("a charm's own account stands while its agent runs, even in a pod that is not ready", () => {
  const blocked = { unit: unit(0, { workload: { ...ACTIVE, status: 'blocked' } }), pod: sidecarPod(UNREADY) };
  expect(viewOf({ ...SIDECAR, ...blocked }).applications[0].units[0].workload.status).toBe('blocked');
});

test('an application that is meant to have no units is not active, and is no trouble to its model', () => {
  const { model, applications } = viewOf({ ...PODSPEC, record: record('podspec', 0), unit: undefined, pod: undefined });
  expect([model?.standing.message, applications[0].standing.status]).toEqual(['ready', 'unknown']);
});

test('a model counts its applications in error', () => {
  expect(viewOf({ ...SIDECAR, ...FAILED_HOOK }).model?.standing.message).toBe('1 application in error');
});
