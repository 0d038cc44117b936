import { expect, test } from 'vitest';
import type { Observed } from '../../../electron/engine/models/applications/progress/observe.ts';
import { needsReconcile } from '../../../electron/engine/models/applications/progress/reconcile-sidecar.ts';
import { agentWait, settlingWait } from '../../../electron/engine/models/applications/progress/waits.ts';
import { CHARM_VERSION_ANNOTATION } from '../../../shared/node/juju/sidecar-pod.ts';

const REVISION = 5;
const [NEW, OLD] = ['new/1', 'old/0'].map((version) => ({ [CHARM_VERSION_ANNOTATION]: version }));
const READY = { conditions: [{ type: 'Ready', status: 'True' }] };
const unpullable = (name: string) => ({ name, state: { waiting: { reason: 'ErrImagePull', message: 'not found' } } });

const pod = (number = 0, status: object = READY, annotations = NEW, uid = `pod-${number}`) => ({
  metadata: { name: `web-${number}`, uid, annotations },
  status,
});
const unit = (number = 0, more = {}) => ({
  name: `web/${number}`,
  observedRevision: REVISION,
  observedRelations: '',
  agent: { state: 'idle', message: '' },
  workload: { status: 'active' },
  pod: { uid: `pod-${number}` },
  history: [],
  ...more,
});
const set = (replicas: number, annotations = NEW) => ({
  kind: 'StatefulSet',
  metadata: {},
  spec: { replicas, template: { metadata: { annotations } } },
});

function observed({ scale = 1, ...rest }: Record<string, unknown>) {
  const charm = { sha256: 'new', modifiedVersion: 1, info: { layout: 'sidecar' } };
  return {
    record: { name: 'web', revision: REVISION, life: 'alive', scale, charm },
    status: { observedRevision: REVISION, leader: 'web/0' },
    relations: { relations: [], bags: [] },
    statefulSet: set(1),
    units: [unit()],
    pods: [pod()],
    ...rest,
  } as unknown as Observed;
}
const waitFor = (change: Record<string, unknown>) => settlingWait('web', REVISION, observed(change));

test('has settled only when every unit has caught up, in a pod with the new charm, and one of them leads', () => {
  expect(waitFor({})).toBeUndefined();
  expect(waitFor({ units: [unit(0, { observedRevision: 4 })] })).toMatch(/take up the change/);
  expect(waitFor({ units: [unit(0, { observedRelations: 'older' })] })).toMatch(/its relations/);
  expect(waitFor({ pods: [pod(0, READY, OLD)] })).toMatch(/to be replaced/);
  expect(waitFor({ status: { observedRevision: REVISION, leader: 'web/1' } })).toBe('a leader');
  expect(waitFor({ pods: [pod(), pod(1)], statefulSet: set(2) })).toBe('web/1 to go');
  expect(waitFor({ scale: 0, pods: [], units: [], status: undefined, statefulSet: set(0) })).toBeUndefined();
});

test('what a unit said from an earlier pod neither settles it nor fails it', () => {
  const failed = unit(0, { agent: { state: 'error', message: 'hook failed: "start"' } });
  const pods = [pod(0, READY, NEW, 'another')];
  expect(waitFor({ pods })).toMatch(/pod of web\/0 to start/);
  expect(waitFor({ pods, units: [failed] })).toMatch(/pod of web\/0 to start/);
  expect(() => waitFor({ units: [failed] })).toThrow(/hook failed: "start"/);
});

test('a pod must be ready only if its charm says that it is active', () => {
  expect(waitFor({ pods: [pod(0, {})] })).toMatch(/to be ready/);
  const units = [unit(0, { workload: { status: 'blocked' } })];
  const agentRuns = { containerStatuses: [{ name: 'charm', state: { running: {} } }] };
  expect(waitFor({ pods: [pod(0, agentRuns)], units })).toBeUndefined();
  expect(waitFor({ pods: [pod(0, { phase: 'Unknown' })], units })).toBe('web/0: there is no word from its pod');
});

test('a refresh that does not roll on says what holds it', () => {
  const blocked = unit(1, { workload: { status: 'blocked', message: 'no licence' } });
  const two = { scale: 2, statefulSet: set(2), units: [unit(), blocked] };
  expect(waitFor({ ...two, pods: [pod(0, READY, OLD), pod(1, {})] })).toMatch(
    /web\/1 to be ready \(blocked: no licence/,
  );
  const paced = { ...set(2), spec: { ...set(2).spec, updateStrategy: { rollingUpdate: { partition: 1 } } } };
  expect(waitFor({ ...two, statefulSet: paced, pods: [pod(0, READY, OLD), pod(1)] })).toMatch(/the charm to let/);
});

test("a failing image is the workload's or the agent's, and no failure in a pod that is to be replaced", () => {
  const failing = (...names: string[]) => ({ containerStatuses: names.map(unpullable) });
  expect(() => waitFor({ pods: [pod(0, failing('app'))] })).toThrow(/workload of "web" cannot start/);
  expect(agentWait('web', observed({ pods: [pod(0, failing('app'))] }))).toBeUndefined();
  expect(() => waitFor({ pods: [pod(0, failing('app', 'charm'))] })).toThrow(/web\/0 cannot start: container charm/);
  expect(waitFor({ pods: [pod(0, failing('app'), OLD)] })).toMatch(/to be replaced/);
});

test('the StatefulSet follows the record, but a unit keeps its pod until it has deleted its status', () => {
  const needs = (change: Record<string, unknown>) => needsReconcile(observed(change));
  expect(needs({})).toBe(false);
  expect(needs({ scale: 2 })).toBe(true);
  expect(needs({ statefulSet: set(3), units: [unit(), unit(2)] })).toBe(false);
  expect(needs({ statefulSet: set(3) })).toBe(true);
  expect(needs({ statefulSet: set(1, OLD) })).toBe(true);
  expect(needs({ pods: [pod(0, READY, OLD)] })).toBe(false);
  expect(needs({ pods: [pod(0, {}, OLD)] })).toBe(true);
});
