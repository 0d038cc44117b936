import type { Answers } from '../../../../shared/common/answers.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { Node } from '../../../../shared/node/kube/core-types.ts';
import { NODE } from '../../../../shared/node/kube/objects.ts';
import { VOLUME, type Volume } from '../../../../shared/node/kube/volumes.ts';
import type { Platform } from '../../platforms/platform.ts';
import type { ManagementCluster } from '../session/management.ts';
import type { ClusterStore } from '../store.ts';
import type { Observed } from './list.ts';

/** A cluster whose system runs: as much of a session as the work on its machines needs. */
export interface Managed {
  readonly store: ClusterStore;
  readonly platform: Platform;
  readonly answers: Answers;
  readonly management: ManagementCluster;
  /** A client of the cluster's own API server. */
  connect: () => Promise<Kube>;
}

/** A list is a read from etcd's majority, so an answer also shows that etcd has its quorum. */
export async function observeCluster(kube: Kube, signal: AbortSignal): Promise<Observed> {
  const [nodes, volumes] = await Promise.all([
    kube.list<Node>(NODE, undefined, signal),
    kube.list<Volume>(VOLUME, undefined, signal),
  ]);
  return { nodes: nodes.items, volumes: volumes.items };
}
