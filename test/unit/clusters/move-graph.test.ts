import { expect, test } from 'vitest';
import * as fc from 'fast-check';
import { copyOf } from '../../../electron/engine/clusters/operations/move/copy.ts';
import { ObjectGraph, shareOf, objectsToMove } from '../../../electron/engine/clusters/operations/move/graph.ts';
import { notTakenOver, stillWorking, unsettled } from '../../../electron/engine/clusters/operations/move/readiness.ts';
import { identityOf } from '../../../shared/node/kube/objects.ts';

function object(kind: string, name: string, owners: string[] = [], more: any = {}): any {
  const ownerReferences = owners.map((uid) => ({ apiVersion: 'v1', kind: 'Owner', name: uid, uid }));
  const apiVersion = kind === 'Secret' ? 'v1' : 'cluster.x-k8s.io/v1beta2';
  return {
    apiVersion,
    kind,
    ...more,
    metadata: { name, namespace: 'default', uid: name, ownerReferences, ...more.metadata },
  };
}
const names = (objects: readonly any[]) => objects.map(({ metadata }) => String(metadata.name)).toSorted();
const ofClass = { spec: { topology: { classRef: { name: 'class' } } } };

test('a class comes before its Cluster, and that before what is tied to it by name', () => {
  const graph = new ObjectGraph([
    object('Secret', 'a-b-ca'),
    object('ClusterResourceSetBinding', 'binding', ['set'], { spec: { clusterName: 'a-b' } }),
    object('Cluster', 'a-b', [], ofClass),
    object('ClusterResourceSet', 'set'),
    object('ClusterClass', 'class'),
  ]);
  expect(graph.groups().map(names)).toEqual([['class', 'set'], ['a-b'], ['a-b-ca', 'binding']]);
});

test('every object comes once, and after its owners', async () => {
  const ownerLists = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 30 });
  await fc.assert(
    fc.property(ownerLists, (lists) => {
      const objects = lists.map((picks, index) =>
        object('CapiObject', `p${index}`, index ? picks.map((pick) => `p${pick % index}`) : []),
      );
      const order = new ObjectGraph(objects.toReversed()).groups().flat();
      expect(names(order)).toEqual(names(objects));
      for (const [index, { metadata }] of order.entries())
        expect(names(order.slice(0, index))).toEqual(
          expect.arrayContaining(metadata.ownerReferences!.map(({ uid }) => uid)),
        );
    }),
    { seed: 5 },
  );
});

test('loose credentials travel, and garbage and a provider’s settings do not', () => {
  const settings = {
    metadata: { namespace: 'capx-system', labels: { 'cluster.x-k8s.io/provider': 'infrastructure-x' } },
  };
  const shared = object('Template', 'half-owned', ['gone', 'demo']);
  const { objects } = objectsToMove([
    object('Cluster', 'demo'),
    object('Secret', 'password'),
    object('Secret', 'settings', [], settings),
    object('Config', 'orphan', ['gone']),
    object('Secret', 'its-data', ['orphan']),
    shared,
  ]);
  expect(names(objects)).toEqual(['demo', 'half-owned', 'password']);
  expect(copyOf(shared, 'id', new Map([['demo', 'new']])).metadata.ownerReferences).toMatchObject([{ uid: 'new' }]);
});

test('taking a cluster back leaves other clusters, and what they share with it', () => {
  const demo = object('Cluster', 'demo', [], ofClass);
  const brought = [
    demo,
    object('Machine', 'machine', ['demo']),
    object('ClusterClass', 'class'),
    object('Template', 'template', ['class']),
    object('Identity', 'identity', [], { metadata: { namespace: undefined } }),
    object('Secret', 'key', ['identity']),
  ];
  const neighbours = [
    object('Cluster', 'other', [], ofClass),
    object('Machine', 'theirs', ['other']),
    object('Secret', 'other-ca'),
  ];
  const share = (more: any[]) =>
    shareOf([...brought, object('Secret', 'unrelated'), ...more], demo, new Set(brought.map(identityOf)), (one) =>
      brought.includes(one),
    );
  expect(names(share(neighbours).graph.objects)).toEqual(names(brought));
  expect(names(share(neighbours).own)).toEqual(['demo', 'machine']);
  expect(names(share([]).own)).toEqual(['class', 'demo', 'machine', 'template']);
});

test('a move waits for nodes, for the provider to let go, and for the new manager to reach the cloud', () => {
  const cluster = (conditions: Record<string, string>) =>
    object('Cluster', 'demo', [], {
      status: { conditions: Object.entries(conditions).map(([type, status]) => ({ type, status })) },
    });
  const blocking = object('CapiObject', 'part', [], {
    metadata: { annotations: { 'clusterctl.cluster.x-k8s.io/block-move': '' } },
  });
  expect(unsettled([object('Machine', 'one')])).toBe('Machine default/one to have a node');
  expect(stillWorking([cluster({ Paused: 'True' }), blocking])).toMatch(/let go of CapiObject/);
  expect(stillWorking([cluster({ Paused: 'True' })])).toBeUndefined();
  expect(notTakenOver(cluster({ Paused: 'False', InfrastructureReady: 'False' }))).toMatch(/reach the cloud/);
});
