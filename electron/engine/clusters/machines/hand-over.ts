// Cluster API knows nothing of volumes, so it may replace machines by itself only after a move, and where that loses none.
import { messageOf } from '../../../../shared/common/errors.ts';
import { type Admission, enforce, lift } from '../../../../shared/node/kube/admission.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAMESPACE, KUBEADM_CONTROL_PLANE } from '../../../../shared/node/kube/cluster-api.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import { IS_ON_NODES, isOnNodes, VOLUME, type Volume, STORAGE_CLASS } from '../../../../shared/node/kube/volumes.ts';
import { OUR_CHECK_LABEL, replacing, REPORTING } from '../../platforms/kubeadm/health-checks.ts';
import type { StepContext } from '../../runs/run.ts';
import { connectToOwn } from '../inventory.ts';
import type { ClusterStore } from '../store.ts';
import { type HealthCheck, ourHealthChecks } from './health-checks.ts';
import type { Managed } from './managed.ts';

/** The provisioners that are known to make volumes on a node's own disks. */
const NODE_PROVISIONER = /local|lvm|zfs|hostpath|directpv|no-provisioner|longhorn|mayastor|linstor|portworx|rook/;
const ANSWER_LIMIT_MS = 15_000;
/** Marks a control plane whose renewal was set by a move, and not by the user's template. */
const RENEWS = 'slipway.io/renews-certificates';
/** Well within the days for which the status warns, so that the user can choose the moment first. */
const RENEWAL_DAYS = 30;

const GUARD = 'slipway-node-storage';

/** Keeps out later storage that the manager would destroy with a machine. */
const guardFor = (name: string): Admission => ({
  metadata: { name: GUARD },
  requests: [
    { resources: ['persistentvolumes'], operations: ['CREATE'] },
    { group: 'storage.k8s.io', resources: ['storageclasses'], operations: ['CREATE'] },
  ],
  allows: `!(has(object.provisioner) ? object.provisioner.matches(r'${NODE_PROVISIONER.source}') : ${IS_ON_NODES})`,
  message: `This cluster's manager replaces machines unasked, which would destroy storage on their own disks. Run \`slipway cluster move ${name} --back\`, add the storage, and move it again. Or accept that risk: \`kubectl delete validatingadmissionpolicybinding ${GUARD}\`.`,
});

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
  const kube = await cluster.connect();
  await cluster.management.retryTransient('the cluster to refuse storage on its machines’ own disks', (limit) =>
    enforce(kube, guardFor(cluster.store.name), limit),
  );
  if (!view.controlPlane || cluster.answers.template || cluster.platform.templates?.file) return;
  const obstacle = cluster.platform.machines?.whyControlPlaneIsFixed?.(cluster.answers);
  if (obstacle) return note(`Its new manager will not renew the certificates. ${obstacle.message}`);
  await cluster.management.change(view.controlPlane, {
    metadata: { annotations: { [RENEWS]: '' } },
    spec: { rollout: { before: { certificatesExpiryDays: RENEWAL_DAYS } } },
  });
}

const isReplacing = ({ spec }: HealthCheck): boolean => spec.remediation?.triggerIf?.unhealthyLessThanOrEqualTo !== 0;

/** Comes before the Cluster is unpaused in Slipway's own system. */
export async function takeBackRepairs(
  store: ClusterStore,
  system: Kube,
  { signal, note }: Pick<StepContext, 'signal' | 'note'>,
): Promise<void> {
  const checks = await retryTransient(() => ourHealthChecks(system, signal), signal);
  if (checks.some(isReplacing)) {
    const limited = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_LIMIT_MS)]);
    // A cluster that is down must still come back to this workstation, to be repaired.
    await connectToOwn(store)
      .then((kube) => lift(kube, GUARD, limited))
      .catch((error: unknown) =>
        note(
          `The cluster still refuses storage on its machines’ own disks. ${messageOf(error)} Once it answers, delete its ValidatingAdmissionPolicyBinding ${GUARD}.`,
        ),
      );
  }
  await setChecks(system, () => REPORTING, signal);
  const undo = { metadata: { annotations: { [RENEWS]: null } }, spec: { rollout: { before: null } } };
  await retryTransient(async () => {
    const { items } = await system.list(KUBEADM_CONTROL_PLANE, CLUSTER_NAMESPACE, signal);
    for (const one of items.filter(({ metadata }) => metadata.annotations?.[RENEWS] !== undefined))
      await system.patch(one, undo, '', signal);
  }, signal);
}
