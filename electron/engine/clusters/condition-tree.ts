// Turns Cluster API's objects into the tree that the user watches, and its conditions into plain words.
import type { Condition, ConditionNode } from '../../../shared/common/runs.ts';
import { type Cluster, isCluster, isReferredTo } from '../../../shared/node/kube/cluster-api.ts';
import { conditionOf, isTrue, type KubeCondition, type WithConditions } from '../../../shared/node/kube/objects.ts';

/** For these, `False` is the quiet state. */
const UNWANTED = new Set(['Paused', 'Deleting', 'ScalingUp', 'ScalingDown', 'RollingOut', 'Remediating', 'Updating']);

/** What `Available` is made of, in the order in which it comes true. */
const AVAILABILITY: Record<string, string> = {
  InfrastructureReady: 'the infrastructure to be provisioned',
  ControlPlaneAvailable: 'the control plane to become available',
  RemoteConnectionProbe: 'Cluster API to connect to the new API server',
  WorkersAvailable: 'the workers to become available',
};

export const DELETION_WAIT = 'the control plane and the infrastructure to be deleted';

function conditionView({ type, status, reason = '', message = '' }: KubeCondition): Condition {
  return { type, status, reason, message, good: status === (UNWANTED.has(type) ? 'False' : 'True') };
}

/** Completes "Waiting for …". */
export function clusterWait(cluster: Cluster): string {
  if (cluster.metadata.deletionTimestamp) return DELETION_WAIT;
  if (cluster.spec.paused) return 'the Cluster to be unpaused';
  if (!cluster.status?.conditions) return 'Cluster API to take up the Cluster';
  const unmet = Object.entries(AVAILABILITY).find(([type]) => !isTrue(cluster, type));
  return unmet?.[1] ?? 'the Cluster to become available';
}

export function nodeOf(object: WithConditions, role: string, readyType: string, wait?: string): ConditionNode {
  const { kind, metadata, status } = object;
  const base = {
    kind,
    name: metadata.name,
    role,
    conditions: status?.conditions?.map(conditionView) ?? [],
    children: [],
  };
  if (metadata.deletionTimestamp) return { ...base, state: 'deleting', summary: 'Being deleted' };
  if (isTrue(object, readyType)) return { ...base, state: 'ready', summary: readyType };
  return {
    ...base,
    state: 'waiting',
    summary: wait ?? (conditionOf(object, readyType)?.message || 'Waiting for its controller'),
  };
}

export function conditionTree(objects: readonly WithConditions[]): ConditionNode | undefined {
  const cluster = objects.find(isCluster);
  if (!cluster) return undefined;
  const child = (ref: 'infrastructureRef' | 'controlPlaneRef', role: string, readyType: string): ConditionNode[] =>
    objects
      .filter((object) => isReferredTo(object, cluster, cluster.spec[ref]))
      .map((object) => nodeOf(object, role, readyType));
  return {
    ...nodeOf(cluster, 'Cluster', 'Available', `Waiting for ${clusterWait(cluster)}`),
    children: [
      ...child('infrastructureRef', 'Infrastructure', 'Ready'),
      ...child('controlPlaneRef', 'Control plane', 'Available'),
    ],
  };
}
