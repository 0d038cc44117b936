import { MACHINE_POOL } from '../../kube/cluster-api.ts';
import type { CloudPlan } from '../begin.ts';
import type { ClusterRecord } from '../store.ts';
import { type Change, refusal, tryChanges } from './change.ts';
import type { CloudSession } from './session.ts';
import { type ClusterView, isKind, type Part } from './view.ts';
import { controlPlaneWait, groupWait, readyWait } from './waits.ts';

/** `pool` names the group of workers, where there are several. */
export type Scale = NonNullable<ClusterRecord['scale']>;

export function refuseBadScale({ workers, controlPlanes }: Scale): void {
  if (workers === undefined && controlPlanes === undefined)
    throw refusal('workers', 'Say how many workers or control planes there are to be.', 'For example: --workers 3.');
  if (workers !== undefined && !(Number.isInteger(workers) && workers >= 0 && workers <= 5000))
    throw refusal('workers', 'The number of workers must be a whole number from 0 to 5000.');
  if (controlPlanes !== undefined && !(Number.isInteger(controlPlanes) && controlPlanes >= 1 && controlPlanes <= 99))
    throw refusal('controlPlanes', 'The number of control planes must be a whole number from 1 to 99.');
}

/** In a topology, a pool goes by the name that the Cluster gives it. */
function poolName({ metadata }: Part): string {
  const labels = metadata.labels ?? {};
  return (
    labels['topology.cluster.x-k8s.io/deployment-name'] ??
    labels['topology.cluster.x-k8s.io/pool-name'] ??
    metadata.name
  );
}

function poolOf({ pools }: ClusterView, name: string | undefined): Part {
  const [pool, another] = pools.filter((one) => name === undefined || poolName(one) === name);
  if (pool && !another) return pool;
  if (pools.length === 0)
    throw refusal('workers', 'Its template has no group of workers.', 'Only its control plane can be scaled.');
  throw refusal(
    'pool',
    `Its groups of workers are: ${pools.map(poolName).join(', ')}.`,
    'Name one of them with --pool.',
  );
}

function workersChange(cluster: Part, pool: Part, replicas: number): Change {
  const { topology } = cluster.spec;
  if (!topology) return { object: pool, patch: { spec: { replicas } }, field: 'workers' };
  const key = isKind(pool, MACHINE_POOL) ? 'machinePools' : 'machineDeployments';
  const list = topology.workers?.[key]?.map((one) => (one.name === poolName(pool) ? { ...one, replicas } : one));
  return { object: cluster, patch: { spec: { topology: { workers: { [key]: list } } } }, field: 'workers' };
}

function controlPlanesChange(cluster: Part, controlPlane: Part | undefined, replicas: number): Change {
  const field = 'controlPlanes';
  if (controlPlane?.spec.replicas === undefined)
    throw refusal(field, 'Its control plane has no number of machines.', 'Only its workers can be scaled.');
  if (cluster.spec.topology)
    return { object: cluster, patch: { spec: { topology: { controlPlane: { replicas } } } }, field };
  return { object: controlPlane, patch: { spec: { replicas } }, field };
}

export function scalePlan(session: CloudSession, scale: Scale): CloudPlan {
  const { workers, controlPlanes, pool } = scale;
  return session.plan([
    ...session.startSteps('build'),
    {
      id: 'manifests',
      title: 'Submit the change',
      async run() {
        const { management, store } = session;
        const { cluster, view } = management;
        const changes = [
          ...(controlPlanes === undefined ? [] : [controlPlanesChange(cluster, view.controlPlane, controlPlanes)]),
          ...(workers === undefined ? [] : [workersChange(cluster, poolOf(view, pool), workers)]),
        ];
        await tryChanges(management, changes);
        await store.update({ phase: 'scaling', scale });
        for (const { object, patch } of changes) await management.change(object, patch);
      },
    },
    {
      id: 'machines',
      title: 'Add or remove machines',
      run: () =>
        session.management.until((view) => {
          const group = view.pools.find((one) => pool === undefined || poolName(one) === pool);
          return (
            controlPlaneWait(view, { replicas: controlPlanes }) ??
            (group && groupWait(view, group, { replicas: workers })) ??
            readyWait(view)
          );
        }),
    },
    session.settleStep(),
  ]);
}
