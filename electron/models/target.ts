import { SlipwayError } from '../../shared/errors.ts';
import type { Target } from '../../shared/models/views.ts';
import { clusterNames, ClusterStore } from '../clusters/store.ts';
import { readKubeconfig } from '../clusters/workloads.ts';
import type { Kube } from '../kube/client.ts';
import { connectWithKubeconfig, listContexts } from '../kube/load-kubeconfig.ts';

export { listContexts };

export interface ConnectedTarget {
  kube: Kube;
  server: string;
  /** The name of the `local` cluster that this is, which takes images directly. */
  localCluster?: string;
}

async function isLocalAt(name: string, server: string): Promise<boolean> {
  const store = new ClusterStore(name);
  try {
    const [{ answers }, contexts] = await Promise.all([store.record(), listContexts(store.kubeconfig)]);
    return answers.platform === 'local' && contexts.some((context) => context.server === server);
  } catch (error) {
    // An unfinished or damaged cluster must not stand in the way of the others.
    if (error instanceof SlipwayError) return false;
    throw error;
  }
}

/** Reads files only, so the server's address can be shown before anything is sent to it. */
export async function connectTarget(target: Target, signal?: AbortSignal): Promise<ConnectedTarget> {
  signal?.throwIfAborted();
  const isOurs = 'cluster' in target;
  // For its refusals, which name the cluster and not a file.
  if (isOurs) await readKubeconfig(target.cluster);
  const kube = await (isOurs
    ? connectWithKubeconfig(new ClusterStore(target.cluster).kubeconfig)
    : connectWithKubeconfig(target.kubeconfig, target.context));
  const { server } = kube;
  for (const name of isOurs ? [target.cluster] : await clusterNames())
    if (await isLocalAt(name, server)) return { kube, server, localCluster: name };
  return { kube, server };
}
