import { hasStatus, type Kube } from '../kube/client.ts';
import type { KubeObject } from '../kube/objects.ts';
import { pollUntil } from '../process/wait.ts';

const WITH_PODS = new Set(['Deployment', 'StatefulSet', 'DaemonSet']);

/** `ConfigMap "modeloperator"` */
export function describeObject({ kind, metadata }: KubeObject): string {
  return `${kind} "${metadata.name}"`;
}

/** Deletes exactly this object, never a later one of its name, and waits until it and its pods have gone. */
export async function deleteAndWait(kube: Kube, object: KubeObject, signal: AbortSignal): Promise<void> {
  const { uid } = object.metadata;
  const propagation = WITH_PODS.has(object.kind) ? 'Foreground' : 'Background';
  await kube.delete(object, signal, { uid, propagation }).catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
  });
  // Asked and not watched, so that undoing a change needs no right to list or watch its kind.
  await pollUntil(async () => (await kube.find(object, signal))?.metadata.uid !== uid, signal, 150);
}
