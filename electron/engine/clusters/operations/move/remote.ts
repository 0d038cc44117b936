// The management cluster at the other end of a move.
import { resolve } from 'node:path';
import { InputError } from '../../../../../shared/common/errors.ts';
import type { Kube } from '../../../../../shared/node/kube/client.ts';
import { listContexts } from '../../../../../shared/node/kube/load-kubeconfig.ts';
import { NAMESPACE, reference } from '../../../../../shared/node/kube/objects.ts';
import { type ConnectedTarget, connectTarget } from '../../target.ts';
import type { ClusterStore } from '../../store.ts';
import type { ClusterPlace } from './journal.ts';
import { describeLocalManager, describeManager } from './managing.ts';

/** Records the full path and the context's name, so that the place stays the same after `cd` or `kubectl config use-context`. */
export async function clusterPlace(file: string, context: string | undefined): Promise<ClusterPlace> {
  const kubeconfig = resolve(file);
  const chosen = context ?? (await listContexts(kubeconfig)).find(({ current }) => current)?.name;
  return { kind: 'cluster', kubeconfig, context: chosen };
}

/** Reads files only. */
export function connectPlace(store: ClusterStore, { kubeconfig, context }: ClusterPlace): Promise<ConnectedTarget> {
  return connectTarget({ kubeconfig: kubeconfig ?? store.kubeconfig, context });
}

export function describePlace(place: ClusterPlace, { server, localCluster }: ConnectedTarget): string {
  if (!place.kubeconfig) return 'the cluster itself';
  return localCluster ? describeLocalManager(localCluster) : describeManager(server);
}

/** Fails at once if the server does not answer, or is not the cluster that the move began with. */
export async function identify(kube: Kube, place: ClusterPlace, signal: AbortSignal): Promise<ClusterPlace> {
  const uid = (await kube.find(reference(NAMESPACE, 'kube-system'), signal))?.metadata.uid;
  if (uid && (!place.uid || uid === place.uid)) return { ...place, uid };
  const what = uid ? 'the cluster that this one was moved to' : 'a Kubernetes API server';
  throw new InputError('move-refused', `${kube.server} is not ${what}.`, {
    remedy: 'Check the kubeconfig and its context, then try again.',
  });
}
