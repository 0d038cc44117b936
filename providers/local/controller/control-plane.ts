import type { Kube } from '../../../shared/node/kube/client.ts';
import { type Cluster, CLUSTER_NAME_LABEL, kubeconfigSecretName } from '../../../shared/node/kube/cluster-api.ts';
import { renderKubeconfig } from '../../../shared/node/kube/kubeconfig.ts';
import { base64, reference, SECRET } from '../../../shared/node/kube/objects.ts';
import type { LocalControlPlane } from '../../../electron/engine/platforms/local/crds.ts';
import type { LocalMachine } from '../../../electron/engine/platforms/local/host/machine.ts';
import { condition, isPaused, pausedCondition, report, setFinalizer } from '../../contract.ts';
import { FINALIZER, machineCondition } from './status.ts';

export interface ControlPlaneContext {
  kube: Kube;
  cluster: Cluster | undefined;
  /** Absent while the Cluster has no LocalCluster. */
  machine: LocalMachine | undefined;
}

export async function reconcileControlPlane(
  found: LocalControlPlane,
  { kube, cluster, machine }: ControlPlaneContext,
): Promise<void> {
  if (isPaused(found, cluster)) return report(kube, found, [pausedCondition(true)]);
  const secret = cluster && reference(SECRET, kubeconfigSecretName(cluster.metadata.name), cluster.metadata.namespace);
  if (found.metadata.deletionTimestamp) {
    // The system has no garbage collector, and a later Cluster of this name must not find it.
    if (secret) await kube.delete(secret);
    await setFinalizer(kube, found, FINALIZER, false);
    return;
  }
  if (!cluster || !secret || cluster.metadata.deletionTimestamp) return;
  const object = await setFinalizer(kube, found, FINALIZER, true);

  const available = machine
    ? machineCondition('Available', await machine.status())
    : condition('Available', false, 'NoInfrastructure', 'Waiting for the Cluster’s LocalCluster');
  const access = available.status === 'True' ? await machine?.access() : undefined;
  if (!access) return report(kube, object, [available, pausedCondition(false)]);

  const { apiVersion, kind, metadata } = object;
  await kube.apply({
    ...secret,
    metadata: {
      ...secret.metadata,
      labels: { [CLUSTER_NAME_LABEL]: cluster.metadata.name },
      ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' }],
    },
    type: 'cluster.x-k8s.io/secret',
    data: { value: base64(renderKubeconfig(cluster.metadata.name, access)) },
  });
  await report(kube, object, [available, pausedCondition(false)], {
    initialization: { controlPlaneInitialized: true },
    version: object.spec.version,
    // The control plane runs as plain processes: it has no Machines and no Nodes.
    externalManagedControlPlane: true,
  });
}
