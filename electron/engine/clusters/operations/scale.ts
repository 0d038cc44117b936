import { CONTROL_PLANES, type CountRange, readCount, WORKERS } from '../../../../shared/common/counts.ts';
import { DEFAULT_POOL } from '../../../../shared/common/hosts.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { sharesOf } from '../../../../shared/common/pools.ts';
import { retryOnConflict } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAME_LABEL, MACHINE_POOL } from '../../../../shared/node/kube/cluster-api.ts';
import type { Node } from '../../../../shared/node/kube/core-types.ts';
import { NODE } from '../../../../shared/node/kube/objects.ts';
import { platformNamed } from '../../platforms/index.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { StepContext } from '../../runs/run.ts';
import { untilKubeadmAddons } from '../machines/services.ts';
import { reclaimHost, submitHosts } from '../machines/spares.ts';
import { refuseFixedControlPlane } from '../capabilities.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../plan.ts';
import type { PreflightOptions } from '../preflight.ts';
import { ClusterSession } from '../session/session.ts';
import type { ClusterRecord } from '../store.ts';
import { type CapiObject, type ClusterView, isKind, poolName } from '../view/view.ts';
import { controlPlaneWait, groupWait, readyWait } from '../view/waits.ts';
import { type Change, refusal, tryChanges } from './change.ts';
import { announced, type Consent, NodeVolumes, withEarlier } from './node-volumes.ts';
import { checkedHosts, type HostsChange } from './scale-hosts.ts';

const CONTROL_PLANE_TAINT = 'node-role.kubernetes.io/control-plane';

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

/** The one pool of `workers` is called NAME-md-0, and also answers to md-0. */
function isNamed(group: CapiObject, name: string | undefined): boolean {
  const suffixed = `${group.metadata.labels?.[CLUSTER_NAME_LABEL]}-${name}`;
  const answersTo = name === DEFAULT_POOL ? [poolName(group), group.metadata.name].includes(suffixed) : false;
  return name === undefined || poolName(group) === name || answersTo;
}

/** The pool's groups, one for each of its zones, with the share of `workers` that each is to have. */
function sharesIn({ pools }: ClusterView, { pool, workers }: Scale): [CapiObject, number][] {
  if (workers === undefined) return [];
  if (pools.length === 0)
    throw refusal('workers', 'Its template has no group of workers.', 'Only its control plane can be scaled.');
  const groups = pools.filter((one) => isNamed(one, pool));
  if (new Set(groups.map(poolName)).size !== 1) {
    const names = [...new Set(pools.map(poolName))].join(', ');
    throw refusal('pool', `Its groups of workers are: ${names}.`, 'Name one of them with --pool.');
  }
  const shares = sharesOf(workers, groups.length);
  return groups.map((group, index) => [group, shares[index] ?? 0]);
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

/** As in a cluster that is created with no workers. */
async function untaintControlPlanes(session: ClusterSession, { note }: StepContext): Promise<void> {
  const kube = await session.connect();
  await session.management.retryTransient('the control planes to take pods', (signal) =>
    retryOnConflict(async () => {
      for (const node of (await kube.list<Node>(NODE, undefined, signal)).items) {
        const taints = node.spec?.taints?.filter(({ key }) => key !== CONTROL_PLANE_TAINT);
        if (taints?.length === node.spec?.taints?.length) continue;
        await kube.patch(
          node,
          { metadata: { resourceVersion: node.metadata.resourceVersion }, spec: { taints } },
          '',
          signal,
        );
      }
    }),
  );
  note('With no workers left, the control planes now run your pods.');
}

function scaleWork(session: ClusterSession, scale: Scale, consent: Consent, hosts?: HostsChange): ClusterWork {
  const { workers, controlPlanes, pool } = scale;
  return session.work([
    ...session.startSteps('build'),
    {
      id: 'manifests',
      title: 'Submit the change',
      async run(context) {
        const { management, store } = session;
        const { cluster, view } = management;
        const shares = sharesIn(view, scale);
        const changes = [
          ...(controlPlanes === undefined ? [] : [controlPlanesChange(cluster, view.controlPlane, controlPlanes)]),
          ...shares.map(([group, replicas]) => workersChange(cluster, group, replicas)),
        ];
        await tryChanges(management, changes);
        const shrinking = [
          ...shrunk(view.controlPlane, controlPlanes),
          ...shares.flatMap(([group, replicas]) => shrunk(group, replicas)),
        ];
        const volumes = shrinking.length > 0 ? await NodeVolumes.of(session) : undefined;
        const leaving = shrinking.flatMap(([group, replicas]) => volumes?.leaving(group, replicas) ?? []);
        const destroys = volumes && announced(volumes.destroyedWith(leaving, consent, 'scale'), context);
        const { answers } = await store.record();
        await store.update({
          phase: 'scaling',
          scale,
          destroys: await withEarlier(store, destroys),
          answers: { ...answers, hosts: hosts?.after.hosts ?? answers.hosts },
        });
        if (answers.hosts) {
          for (const address of hosts?.touched ?? []) await reclaimHost(session, address, context);
          await submitHosts(session);
          const others = view.pools.filter((one) => !isNamed(one, pool));
          if (workers === 0 && others.every(({ spec }) => !spec.replicas)) await untaintControlPlanes(session, context);
        }
        await volumes?.mark(leaving);
        for (const { object, patch } of changes) await management.change(object, patch);
      },
    },
    {
      id: 'machines',
      title: 'Add or remove machines',
      async run(context) {
        await session.management.until((view) => {
          const waits = sharesIn(view, scale).map(([group, replicas]) => groupWait(view, group, { replicas }));
          return controlPlaneWait(view, { replicas: controlPlanes }) ?? waits.find(Boolean) ?? readyWait(view);
        });
        await untilKubeadmAddons(session, ['kube-proxy'], context);
      },
    },
    session.settleStep(),
  ]);
}

/** It may also take the place of an unfinished scale, such as one that ran into a quota. */
export async function planScaleCluster(
  request: RequestFor<'scale-cluster'>,
  options: PlanOptions & PreflightOptions,
): Promise<Plan> {
  const { name, workers, controlPlanes, pool, hosts: named = [], storage } = request;
  const store = await existing(name);
  const scale = { workers, controlPlanes, pool };
  refuseBadScale(scale);
  return planOnCluster(store, 'scale-cluster', options, async () => {
    const record = await managedRecord(store, 'scaling');
    if ((controlPlanes ?? 1) > 1) refuseFixedControlPlane(record);
    const fleet = await platformNamed(record.answers.platform).machines?.fleet?.();
    if (!fleet && named.length > 0)
      throw refusal('hosts', 'Only a cluster on your own servers takes hosts.', 'Leave them out.');
    const hosts = fleet && (await checkedHosts(fleet, store, scale, named, options));
    return scaleWork(await ClusterSession.open(store, record, options, 'machines'), scale, storage, hosts);
  });
}

export const resumeScale: Resume = async (store, record, options) =>
  scaleWork(await ClusterSession.open(store, record, options), record.scale ?? {}, record.destroys);
