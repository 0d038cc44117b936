import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { calico } from '../../../electron/engine/addons/calico.ts';
import { whyNotReady } from '../../../electron/engine/addons/health.ts';
import { parseInventory } from '../../../electron/engine/addons/inventory.ts';
import { observeAddon } from '../../../electron/engine/addons/observe.ts';
import { CONFIG_MAP, DAEMON_SET, DEPLOYMENT, reference } from '../../../shared/node/kube/objects.ts';

const workload = (kind: any, status: object, spec: object = {}) => ({
  ...kind,
  metadata: { name: 'a', namespace: 'n', generation: 2 },
  spec,
  status: { observedGeneration: 2, ...status },
});
const ONE = { replicas: 1, updatedReplicas: 1, availableReplicas: 1 };
const TWO = { desiredNumberScheduled: 2, numberAvailable: 2, updatedNumberScheduled: 2 };

test.each([
  [workload(DEPLOYMENT, ONE), undefined],
  [workload(DEPLOYMENT, { ...ONE, observedGeneration: 1 }), 'Deployment n/a has not been taken up yet'],
  // The available pod may be the old one.
  [workload(DEPLOYMENT, { ...ONE, replicas: 2 }), 'Deployment n/a is replacing its pods'],
  [workload(DEPLOYMENT, {}), 'Deployment n/a has 0 of 1 pods ready'],
  [workload(DAEMON_SET, TWO), undefined],
  [workload(DAEMON_SET, { desiredNumberScheduled: 0 }), undefined],
  [workload(DAEMON_SET, { ...TWO, numberAvailable: 1 }), 'DaemonSet n/a has 1 of 2 pods ready'],
  [workload(DAEMON_SET, { ...TWO, updatedNumberScheduled: 1 }), 'DaemonSet n/a is replacing its pods'],
])('rollout %#', (live, problem) => {
  expect(whyNotReady('a', [live], [live])).toBe(problem);
});

test('a Calico counts as inherited only if a resource set made it, and says who changed its images', () => {
  const { metadata } = calico().inherited!.workload;
  const template = { spec: { containers: [{ image: 'mirror.test:5000/calico/node:v3.32.0' }] } };
  const madeBy = (...managers: string[]) => ({
    ...workload(DAEMON_SET, TWO, { template }),
    metadata: { ...metadata, managedFields: managers.map((manager) => ({ manager, fieldsV1: { 'f:image': {} } })) },
  });
  expect(observeAddon(calico(), [madeBy('helm')])).toEqual({ state: 'absent' });
  expect(observeAddon(calico(), [madeBy('cluster-api', 'kubectl-set')])).toMatchObject({
    inherited: true,
    version: 'v3.32.0',
    changedBy: 'kubectl-set',
  });
});

test('any inventory is read or refused with a remedy', async () => {
  const read = (text: string) => parseInventory({ ...reference(CONFIG_MAP, 'a'), data: { 'inventory.json': text } });
  expect(() => read('{"format":2,"objects":[]}')).toThrow('newer Slipway');
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), (text) => {
      expect(() => read(text)).toThrow(expect.objectContaining({ code: 'record-damaged' }));
    }),
    { seed: 5, numRuns: 200 },
  );
});
