import { expect, test } from 'vitest';
import type { Observed } from '../../../electron/engine/models/applications/progress/observe.ts';
import { settlingWait } from '../../../electron/engine/models/applications/progress/waits.ts';

const REVISION = 5;
const running = { metadata: { name: 'web-operator-0' }, status: { conditions: [{ type: 'Ready', status: 'True' }] } };
const unit = (state: string, observedRevision = REVISION, more = {}) => ({
  name: 'web/0',
  observedRevision,
  agent: { state, message: state === 'error' ? 'hook failed: "install"' : '' },
  workload: { status: 'active' },
  history: [],
  ...more,
});

function waitFor({ status = {}, ...rest }: Record<string, object>) {
  const observed = {
    relations: { relations: [], bags: [] },
    record: {
      name: 'web',
      charm: { info: { layout: 'podspec', deployment: {} } },
      revision: REVISION,
      life: 'alive',
      scale: 1,
    },
    status: { observedRevision: REVISION, status: { status: 'active' }, workload: { state: 'ready' }, ...status },
    units: [unit('idle')],
    operatorPod: running,
    pods: [{ ...running, metadata: { annotations: { 'unit.juju.is/id': 'web/0' } } }],
    ...rest,
  };
  return settlingWait('web', REVISION, observed as unknown as Observed);
}

test('has settled only when the operator, every unit and the workload have caught up', () => {
  expect(waitFor({})).toBeUndefined();
  expect(waitFor({ status: { observedRevision: 4 } })).toMatch(/the operator/);
  expect(waitFor({ units: [unit('idle', 4)] })).toMatch(/web\/0/);
  expect(waitFor({ units: [unit('idle'), unit('idle')] })).toMatch(/from 2 to 1/);
  expect(waitFor({ status: { workload: { state: 'rolling', message: '0 of 1 ready' } } })).toMatch(/0 of 1 ready/);
  expect(waitFor({ pods: [] })).toBe('web/0: its pod is gone');
});

test('a failure from before the change is waited out, since the change may fix it', () => {
  const workload = { state: 'failed', message: 'no such image' };
  expect(waitFor({ units: [unit('error', 4)] })).toMatch(/web\/0/);
  expect(waitFor({ units: [unit('executing', 4)], status: { workload } })).toMatch(/web\/0/);
  expect(() => waitFor({ status: { workload } })).toThrow(/no such image/);
});

test("a failed hook gives its own exception, without waiting for other units or citing a later command's", () => {
  const history = [
    { name: 'install', outcome: 'failed', logTail: ['Traceback:', "KeyError: 'port'", 'Exiting', 'The hook failed.'] },
    { name: 'exec', outcome: 'failed', logTail: ['ls: not found'] },
  ];
  const units = [unit('executing', 4), unit('error', REVISION, { history })];
  expect(() => waitFor({ units, status: { observedRevision: 4 } })).toThrow(`hook failed: "install": KeyError: 'port'`);
});

test('a hook that fails without a word gives its exit code', () => {
  const history = [{ name: 'install', outcome: 'failed', logTail: ['The hook failed: it exited with code 1.'] }];
  const units = [unit('error', REVISION, { history })];
  expect(() => waitFor({ units })).toThrow('web/0: hook failed: "install": it exited with code 1.');
});

test("an operator's image that cannot be pulled fails at once", () => {
  const waiting = { reason: 'ErrImagePull', message: 'not found' };
  const operatorPod = { ...running, status: { initContainerStatuses: [{ name: 'juju-init', state: { waiting } }] } };
  expect(() => waitFor({ operatorPod })).toThrow(/operator of "web" cannot start.*ErrImagePull/);
});
