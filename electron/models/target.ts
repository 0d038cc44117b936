import { SlipwayError } from '../../shared/errors.ts';
import type { Target } from '../../shared/models/views.ts';
import { ClusterStore } from '../clusters/store.ts';
import { readKubeconfig } from '../clusters/workloads.ts';
import type { Kube } from '../kube/client.ts';
import { connectWithKubeconfig } from '../kube/load-kubeconfig.ts';

export interface ConnectedTarget {
  kube: Kube;
  server: string;
  /** The name of the `local` cluster that this is, which takes images directly. */
  localCluster?: string;
}

export async function connectTarget(target: Target, signal?: AbortSignal): Promise<ConnectedTarget> {
  signal?.throwIfAborted();
  if ('cluster' in target) {
    await readKubeconfig(target.cluster);
    const kube = await connectWithKubeconfig(new ClusterStore(target.cluster).kubeconfig);
    return { kube, server: kube.server, localCluster: target.cluster };
  }
  if (!target.kubeconfig) throw new SlipwayError('usage', 'Name a kubeconfig.', { remedy: 'Add --kubeconfig.' });
  const kube = await connectWithKubeconfig(target.kubeconfig);
  return { kube, server: kube.server };
}
