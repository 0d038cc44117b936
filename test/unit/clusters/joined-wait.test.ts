import { expect, test } from 'vitest';
import { ClusterView } from '../../../electron/engine/clusters/view/view.ts';
import { joinedWait } from '../../../electron/engine/clusters/view/waits.ts';
import { CONTROL_PLANE_LABEL, DEPLOYMENT_NAME_LABEL } from '../../../shared/node/kube/cluster-api.ts';

const object = (kind: string, name: string, spec: object, more = {}): any => ({
  apiVersion: 'cluster.x-k8s.io/v1beta2',
  kind,
  metadata: { name },
  spec,
  ...more,
});
const GROUPS = [
  object('Cluster', 'demo', { controlPlaneRef: { apiGroup: 'cluster.x-k8s.io', kind: 'Plane', name: 'plane' } }),
  object('Plane', 'plane', { replicas: 1 }),
  object('MachineDeployment', 'pool', { replicas: 1 }),
];

function machine(name: string, labels: object, nodeRef?: object) {
  const initialization = { bootstrapDataSecretCreated: true, infrastructureProvisioned: true };
  const status = { initialization, nodeRef, conditions: [{ type: 'Ready', status: 'False' }] };
  return object('Machine', name, {}, { metadata: { name, labels }, status });
}

test('a cluster with no pod network is done once all its machines have joined, Ready or not', () => {
  const first = machine('first', { [CONTROL_PLANE_LABEL]: '' }, { name: 'first' });
  const worker = (nodeRef?: object) => machine('worker', { [DEPLOYMENT_NAME_LABEL]: 'pool' }, nodeRef);
  const waitOf = (...machines: any[]) => joinedWait(new ClusterView([...GROUPS, ...machines]));
  expect(waitOf(first)).toBe('MachineDeployment/pool to have all its machines');
  expect(waitOf(first, worker())).toBe('worker to boot and join (1 of 2 machines are done)');
  expect(waitOf(first, worker({ name: 'worker' }))).toBeUndefined();
});
