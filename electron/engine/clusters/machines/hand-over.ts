// Cluster API knows nothing of volumes, so it may replace machines by itself only after a move, and where that loses none.
import { messageOf } from '../../../../shared/common/errors.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAMESPACE, KUBEADM_CONTROL_PLANE } from '../../../../shared/node/kube/cluster-api.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import { isOnNodes, VOLUME, type Volume, STORAGE_CLASS } from '../../../../shared/node/kube/volumes.ts';
import { OUR_CHECK_LABEL, replacing, REPORTING } from '../../platforms/kubeadm/health-checks.ts';
import type { StepContext } from '../../runs/run.ts';
import { type HealthCheck, ourHealthChecks } from './health-checks.ts';
import type { Managed } from './managed.ts';

/** The provisioners that are known to make volumes on a node's own disks. */
const NODE_PROVISIONER = /local|lvm|zfs|hostpath|directpv|no-provisioner|longhorn|mayastor|linstor|portworx|rook/;
const ANSWER_LIMIT_MS = 15_000;
/** Marks a control plane whose renewal was set by a move, and not by the user's template. */
const RENEWS = 'slipway.io/renews-certificates';
/** Well within the days for which the status warns, so that the user can choose the moment first. */
const RENEWAL_DAYS = 30;

async function setChecks(system: Kube, specOf: (check: HealthCheck) => object, signal: AbortSignal): Promise<void> {
  await retryTransient(async () => {
    for (const check of await ourHealthChecks(system, signal))
      await system.patch(check, { spec: specOf(check) }, '', signal);
  }, signal);
}

/** Why a manager that knows nothing of volumes must not replace this cluster's machines. */
async function riskToVolumes(cluster: Managed, signal: AbortSignal): Promise<string | undefined> {
  const kube = await cluster.connect();
  const [volumes, classes] = await Promise.all([
    kube.list<Volume>(VOLUME, undefined, signal),
    kube.list<KubeObject & { provisioner: string }>(STORAGE_CLASS, undefined, signal),
  ]);
  const volume = volumes.items.find(isOnNodes);
  if (volume) return `the volume ${volume.metadata.name} lies on the machines’ own disks`;
  const onNodes = classes.items.find(({ provisioner }) => NODE_PROVISIONER.test(provisioner));
  return onNodes && `the StorageClass ${onNodes.metadata.name} makes volumes on the machines’ own disks`;
}

/** Lets the cluster's next manager replace dead machines, and those whose certificates are about to expire. The Cluster must be paused. */
export async function handOverRepairs(
  cluster: Managed,
  managerMayStop: boolean,
  { signal, note }: StepContext,
): Promise<void> {
  const { client, view } = cluster.management;
  if ((await retryTransient(() => ourHealthChecks(client, signal), signal)).length === 0) return;
  const risk = await riskToVolumes(cluster, AbortSignal.any([signal, AbortSignal.timeout(ANSWER_LIMIT_MS)])).catch(
    (error: unknown) => `its volumes could not be listed (${messageOf(error)})`,
  );
  signal.throwIfAborted();
  if (risk)
    return note(
      `Its new manager will report a dead machine and not replace it, nor renew the certificates, because ${risk}.`,
    );
  const workers = view.pools.flatMap((pool) => view.machinesOf(pool)).length;
  const sizeOf = ({ metadata }: HealthCheck): number =>
    metadata.labels?.[OUR_CHECK_LABEL] === 'workers' ? workers : view.machines.length - workers;
  await setChecks(client, (check) => replacing(sizeOf(check), managerMayStop), signal);
  if (!view.controlPlane || cluster.answers.template || cluster.platform.templates?.file) return;
  await cluster.management.change(view.controlPlane, {
    metadata: { annotations: { [RENEWS]: '' } },
    spec: { rollout: { before: { certificatesExpiryDays: RENEWAL_DAYS } } },
  });
}

/** Comes before the Cluster is unpaused in Slipway's own system. */
export async function takeBackRepairs(system: Kube, signal: AbortSignal): Promise<void> {
  await setChecks(system, () => REPORTING, signal);
  const undo = { metadata: { annotations: { [RENEWS]: null } }, spec: { rollout: { before: null } } };
  await retryTransient(async () => {
    const { items } = await system.list(KUBEADM_CONTROL_PLANE, CLUSTER_NAMESPACE, signal);
    for (const one of items.filter(({ metadata }) => metadata.annotations?.[RENEWS] !== undefined))
      await system.patch(one, undo, '', signal);
  }, signal);
}
