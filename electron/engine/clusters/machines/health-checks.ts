// Gives a cluster its MachineHealthChecks, and says whether Cluster API itself may act on them.
import { messageOf } from '../../../../shared/common/errors.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAMESPACE, HEALTH_CHECK } from '../../../../shared/node/kube/cluster-api.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import { isOnNodes, VOLUME, type Volume } from '../../../../shared/node/kube/volumes.ts';
import { healthChecks, OUR_CHECK_LABEL, replacing, REPORTING } from '../../platforms/kubeadm/health-checks.ts';
import type { StepContext } from '../../runs/run.ts';
import type { Managed } from './managed.ts';

const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };
/** The provisioners that are known to make volumes on a node's own disks. */
const NODE_PROVISIONER = /local|lvm|zfs|hostpath|directpv|no-provisioner|longhorn|mayastor|linstor|portworx|rook/;
const ANSWER_LIMIT_MS = 15_000;

export interface HealthCheck extends KubeObject {
  spec: { checks?: { unhealthyNodeConditions?: { type: string; status: string; timeoutSeconds: number }[] } };
  /** The names of the Machines that it covers. */
  status?: { targets?: string[] };
}

export async function ourHealthChecks(system: Kube, signal: AbortSignal): Promise<HealthCheck[]> {
  const ours = { ...HEALTH_CHECK, labelSelector: OUR_CHECK_LABEL };
  return (await system.list<HealthCheck>(ours, CLUSTER_NAMESPACE, signal)).items;
}

/** For a cluster from an earlier release, or from a template that has none. */
export async function ensureHealthChecks({ management }: Managed): Promise<void> {
  const { items } = await management.retryTransient('the health checks', (signal) =>
    management.client.list(HEALTH_CHECK, CLUSTER_NAMESPACE, signal),
  );
  if (items.some(({ metadata }) => !metadata.labels?.[OUR_CHECK_LABEL])) return;
  const { apiVersion, kind, metadata } = management.cluster;
  // A move takes only what the Cluster owns, and may come before the controller has said so.
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' }];
  const missing = healthChecks(metadata.name).filter(
    (check) => !items.some((one) => one.metadata.name === check.metadata.name),
  );
  await management.apply(missing.map((check) => ({ ...check, metadata: { ...check.metadata, ownerReferences } })));
}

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

/** Lets the cluster's next manager replace dead machines. The Cluster must be paused. */
export async function handOverHealthChecks(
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
  if (risk) return note(`Its new manager will report a dead machine and not replace it, because ${risk}.`);
  const workers = view.pools.flatMap((pool) => view.machinesOf(pool)).length;
  const sizeOf = ({ metadata }: HealthCheck): number =>
    metadata.labels?.[OUR_CHECK_LABEL] === 'workers' ? workers : view.machines.length - workers;
  await setChecks(client, (check) => replacing(sizeOf(check), managerMayStop), signal);
}

/** Comes before the Cluster is unpaused in Slipway's own system. */
export function takeBackHealthChecks(system: Kube, signal: AbortSignal): Promise<void> {
  return setChecks(system, () => REPORTING, signal);
}
