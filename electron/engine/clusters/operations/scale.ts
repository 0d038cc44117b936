import { CONTROL_PLANES, type CountRange, readCount, WORKERS } from '../../../../shared/common/counts.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { MACHINE_POOL } from '../../../../shared/node/kube/cluster-api.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../plan.ts';
import { ClusterSession } from '../session/session.ts';
import type { ClusterRecord } from '../store.ts';
import { type CapiObject, type ClusterView, isKind, poolName } from '../view/view.ts';
import { controlPlaneWait, groupWait, readyWait } from '../view/waits.ts';
import { type Change, refusal, tryChanges } from './change.ts';
import { announced, type Consent, NodeVolumes } from './node-volumes.ts';

/** `pool` names the group of workers, where there are several. */
export type Scale = NonNullable<ClusterRecord['scale']>;

function refuseBadCount(field: string, noun: string, count: number | undefined, range: CountRange): void {
  if (count !== undefined && readCount(String(count), range) === undefined)
    throw refusal(field, `The number of ${noun} must be a whole number from ${range.min} to ${range.max}.`);
}

function refuseBadScale({ workers, controlPlanes }: Scale): void {
  if (workers === undefined && controlPlanes === undefined)
    throw refusal('workers', 'Say how many workers or control planes there are to be.', 'For example: --workers 3.');
  refuseBadCount('workers', 'workers', workers, WORKERS);
  refuseBadCount('controlPlanes', 'control planes', controlPlanes, CONTROL_PLANES);
}

function poolOf({ pools }: ClusterView, name: string | undefined): CapiObject {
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

function workersChange(cluster: CapiObject, pool: CapiObject, replicas: number): Change {
  const { topology } = cluster.spec;
  if (!topology) return { object: pool, patch: { spec: { replicas } }, field: 'workers' };
  const key = isKind(pool, MACHINE_POOL) ? 'machinePools' : 'machineDeployments';
  const list = topology.workers?.[key]?.map((one) => (one.name === poolName(pool) ? { ...one, replicas } : one));
  return { object: cluster, patch: { spec: { topology: { workers: { [key]: list } } } }, field: 'workers' };
}

function controlPlanesChange(cluster: CapiObject, controlPlane: CapiObject | undefined, replicas: number): Change {
  const field = 'controlPlanes';
  if (controlPlane?.spec.replicas === undefined)
    throw refusal(field, 'Its control plane has no number of machines.', 'Only its workers can be scaled.');
  if (cluster.spec.topology)
    return { object: cluster, patch: { spec: { topology: { controlPlane: { replicas } } } }, field };
  return { object: controlPlane, patch: { spec: { replicas } }, field };
}

function shrunk(group: CapiObject | undefined, replicas: number | undefined): [CapiObject, number][] {
  return group && replicas !== undefined && replicas < (group.spec.replicas ?? 0) ? [[group, replicas]] : [];
}

function scaleWork(session: ClusterSession, scale: Scale, consent: Consent): ClusterWork {
  const { workers, controlPlanes, pool } = scale;
  return session.work([
    ...session.startSteps('build'),
    {
      id: 'manifests',
      title: 'Submit the change',
      async run(context) {
        const { management, store } = session;
        const { cluster, view } = management;
        const changes = [
          ...(controlPlanes === undefined ? [] : [controlPlanesChange(cluster, view.controlPlane, controlPlanes)]),
          ...(workers === undefined ? [] : [workersChange(cluster, poolOf(view, pool), workers)]),
        ];
        await tryChanges(management, changes);
        const shrinking = [
          ...shrunk(view.controlPlane, controlPlanes),
          ...shrunk(workers === undefined ? undefined : poolOf(view, pool), workers),
        ];
        const volumes = shrinking.length > 0 ? await NodeVolumes.of(session) : undefined;
        const leaving = shrinking.flatMap(([group, replicas]) => volumes?.leaving(group, replicas) ?? []);
        const destroys = volumes && announced(volumes.destroyedWith(leaving, consent, 'scale'), context);
        await store.update({ phase: 'scaling', scale, destroys });
        await volumes?.mark(leaving);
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

/** It may also take the place of an unfinished scale, such as one that ran into a quota. */
export async function planScaleCluster(request: RequestFor<'scale-cluster'>, options: PlanOptions): Promise<Plan> {
  const { name, workers, controlPlanes, pool, storage } = request;
  const store = await existing(name);
  const scale = { workers, controlPlanes, pool };
  refuseBadScale(scale);
  return planOnCluster(store, 'scale-cluster', options, async () => {
    const record = await managedRecord(store, 'scaling');
    return scaleWork(await ClusterSession.open(store, record, options, 'machines'), scale, storage);
  });
}

export const resumeScale: Resume = async (store, record, options) =>
  scaleWork(await ClusterSession.open(store, record, options), record.scale ?? {}, record.destroys);
