import type { Kube } from '../../../shared/node/kube/client.ts';
import { DEFINITION, type KubeObject, NAMESPACE, VOLUME_CLAIM } from '../../../shared/node/kube/objects.ts';
import { VOLUME } from '../../../shared/node/kube/volumes.ts';
import { isInherited, isOf, isOnlyName } from './ownership.ts';

/** Deleting one of these would take data, or other people's objects, with it. */
export function holdsData({ kind }: KubeObject): boolean {
  return [NAMESPACE, DEFINITION, VOLUME_CLAIM, VOLUME].some((one) => one.kind === kind);
}

/** `DaemonSet kube-system/calico-node` */
export function placeOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`;
}

/** Deletes, last first, those that are still the add-on's. Returns those that it leaves because they may hold data. */
export async function prune(
  kube: Kube,
  addon: string,
  objects: readonly KubeObject[],
  signal: AbortSignal,
): Promise<KubeObject[]> {
  const kept: KubeObject[] = [];
  for (const object of objects.toReversed()) {
    const live = await kube.find(object, signal);
    if (!live || !(isOf(addon, live) || isInherited(live) || isOnlyName(live))) continue;
    if (holdsData(object)) kept.unshift(object);
    else await kube.delete(object, signal, { uid: live.metadata.uid });
  }
  return kept;
}

export function keptNote(kept: readonly KubeObject[]): string {
  return `These may hold data or objects of yours, so they stay: ${kept.map(placeOf).join(', ')}.`;
}
