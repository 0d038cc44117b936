import { expect, test } from 'vitest';
import { conditionTree } from '../../../electron/engine/clusters/view/tree.ts';
import { ClusterView } from '../../../electron/engine/clusters/view/view.ts';
import { localManifests } from '../../../electron/engine/platforms/local/manifests.ts';
import { LOCAL_INFO } from '../../../electron/engine/platforms/local/questions.ts';

const [infrastructure, controlPlane, cluster] = localManifests({ ...LOCAL_INFO.defaults, name: 'demo' });
const having = (object: object, conditions: Record<string, string>, message = ''): any => ({
  ...object,
  status: { conditions: Object.entries(conditions).map(([type, status]) => ({ type, status, message })) },
});

test.each([
  [{}, 'Waiting for the infrastructure to be provisioned'],
  [{ InfrastructureReady: 'True' }, 'Waiting for the control plane to become available'],
  [
    { InfrastructureReady: 'True', ControlPlaneAvailable: 'True' },
    'Waiting for Cluster API to connect to the new API server',
  ],
  [{ Available: 'True' }, 'Available'],
])('%j reads as "%s"', (conditions, summary) =>
  expect(conditionTree(new ClusterView([having(cluster, conditions)]))?.summary).toBe(summary),
);

test('children show their provider’s own words, and a quiet negative condition counts as good', () => {
  const stranger = { ...infrastructure, metadata: { name: 'other', namespace: 'default' } };
  const tree = conditionTree(
    new ClusterView([
      stranger,
      having(infrastructure, { Ready: 'False', Paused: 'False' }, 'Waiting for etcd'),
      controlPlane,
      cluster,
    ]),
  );
  expect(tree?.children.map(({ role, summary }) => [role, summary])).toEqual([
    ['Infrastructure', 'Waiting for etcd'],
    ['Control plane', 'Waiting for its controller'],
  ]);
  expect(tree?.children[0].conditions.map(({ good }) => good)).toEqual([false, true]);
});
