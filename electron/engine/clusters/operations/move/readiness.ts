// When a cluster can leave the source, and when the target has taken it over. Each function completes "Waiting for …".
import { type Cluster, isCluster } from '../../../../../shared/node/kube/cluster-api.ts';
import { conditionOf, isTrue, type KubeObject, type WithConditions } from '../../../../../shared/node/kube/objects.ts';
import { titleOf } from './graph.ts';

const BLOCK_MOVE = 'clusterctl.cluster.x-k8s.io/block-move';

interface WithStatus extends KubeObject {
  status?: WithConditions['status'] & {
    nodeRef?: object;
    initialization?: { infrastructureProvisioned?: boolean };
  };
}

/** A move drops every status, and only that of a finished object can be worked out again. */
export function unsettled(objects: readonly WithStatus[]): string | undefined {
  for (const object of objects) {
    const { kind, apiVersion, metadata, status } = object;
    if (metadata.deletionTimestamp) return `${titleOf(object)} to be deleted`;
    if (kind === 'Machine' && apiVersion.startsWith('cluster.x-k8s.io/') && !status?.nodeRef)
      return `${titleOf(object)} to have a node`;
    if (!isCluster(object)) continue;
    if (!status?.initialization?.infrastructureProvisioned) return 'the infrastructure to be provisioned';
    if (!isTrue(object, 'ControlPlaneInitialized')) return 'the control plane to be initialized';
  }
  return undefined;
}

export function stillWorking(objects: readonly KubeObject[]): string | undefined {
  if (!isTrue(objects.find(isCluster), 'Paused')) return 'Cluster API to notice the pause';
  const blocking = objects.find(({ metadata }) => metadata.annotations?.[BLOCK_MOVE] !== undefined);
  return blocking && `the provider to let go of ${titleOf(blocking)}`;
}

/** These conditions show that the target's controllers run, and reach both the cloud and the cluster. */
export function notTakenOver(cluster: Cluster | undefined): string | undefined {
  if (conditionOf(cluster, 'Paused')?.status !== 'False') return 'its new controllers to pick it up';
  const proofs = { InfrastructureReady: 'the cloud', RemoteConnectionProbe: 'the cluster’s API server' };
  for (const [type, what] of Object.entries(proofs)) {
    const message = conditionOf(cluster, type)?.message;
    if (!isTrue(cluster, type)) return `its new controllers to reach ${what}${message ? ` (${message})` : ''}`;
  }
  return undefined;
}
