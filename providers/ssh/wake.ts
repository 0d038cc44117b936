// The kubeadm control plane waits for its static pods but does not watch them: it looks again only every 15 or 20 s.
import { isTrue, type KubeObject, POD } from '../../shared/node/kube/objects.ts';
import { watchKind } from '../../shared/node/kube/watch.ts';
import { type ClusterScope, workloadClient } from './objects.ts';

/** Any change to a KubeadmControlPlane has it reconciled at once. */
const READY_PODS = 'ssh.cluster.x-k8s.io/ready-pods';
const STATIC_PODS = { ...POD, namespace: 'kube-system', labelSelector: 'tier=control-plane' };

/** The signal of each control plane's watch, by its uid. */
const watches = new Map<string | undefined, AbortSignal>();

/** Lasts until the scope's signal aborts, and does nothing if it is already at work. */
export async function wakeOnPodChanges(scope: ClusterScope, controlPlane: KubeObject): Promise<void> {
  const { kube, signal } = scope;
  if (watches.get(controlPlane.metadata.uid)?.aborted === false) return;
  const workload = await workloadClient(scope);
  watches.set(controlPlane.metadata.uid, signal);
  let last: number | undefined;
  function update(pods: KubeObject[]): void {
    const ready = pods.filter((pod) => isTrue(pod, 'Ready')).length;
    if (ready === last) return;
    last = ready;
    // Without it, the control plane is only slower.
    kube
      .patch(controlPlane, { metadata: { annotations: { [READY_PODS]: String(ready) } } }, '', signal)
      .catch(() => undefined);
  }
  watchKind(workload, STATIC_PODS, update, signal);
}
