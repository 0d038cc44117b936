import type { Kube } from '../../../shared/node/kube/client.ts';
import type { Manifest } from '../../../shared/node/kube/objects.ts';
import { DEFAULT_CLASS, isDefaultClass, STORAGE_CLASS } from '../../../shared/node/kube/volumes.ts';
import { isOf } from './ownership.ts';

/** An add-on's StorageClass does not become the default if the user has another, or has said that it is not. */
export async function yieldDefaultClass(
  kube: Kube,
  addon: string,
  objects: Manifest[],
  signal: AbortSignal,
): Promise<Manifest[]> {
  const ours = objects.find((one) => one.kind === STORAGE_CLASS.kind && isDefaultClass(one));
  if (!ours) return objects;
  const { items } = await kube.list(STORAGE_CLASS, undefined, signal);
  const hasChosen = items.some((one) =>
    one.metadata.name === ours.metadata.name
      ? one.metadata.annotations?.[DEFAULT_CLASS] === 'false'
      : isDefaultClass(one) && !isOf(addon, one),
  );
  if (!hasChosen) return objects;
  return objects.map((object) => {
    if (object !== ours) return object;
    const { [DEFAULT_CLASS]: _, ...annotations } = object.metadata.annotations ?? {};
    return { ...object, metadata: { ...object.metadata, annotations } };
  });
}
