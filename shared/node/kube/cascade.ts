// Deleting some objects takes others along, which may be anyone's.
import { ignoreStatus, type Kube, METADATA_ONLY } from './client.ts';
import { DEFINITION, groupOf, type Kind, type KubeObject, NAMESPACE } from './objects.ts';

/** Whoever made an object of these kinds, the data in it is the user's. */
export const DATA_HOLDERS: readonly Kind[] = [NAMESPACE, { apiVersion: 'v1', kind: 'PersistentVolume' }];

interface Definition extends KubeObject {
  spec: { group: string; names: { plural: string }; versions: { name: string; served: boolean }[] };
}

/** `undefined` if the server will not list them. */
async function objectsOf(kube: Kube, { spec }: Definition, signal: AbortSignal): Promise<KubeObject[] | undefined> {
  const version = spec.versions.find(({ served }) => served)?.name;
  if (!version) return undefined;
  const path = `/apis/${spec.group}/${version}/${spec.names.plural}`;
  const request = kube.request<{ items: KubeObject[] | null }>(path, { signal, accept: METADATA_ONLY });
  return request.then(({ items }) => items ?? [], ignoreStatus(403, 404, 500, 503));
}

/** Why deleting `object` could destroy what `isOwn` does not cover. `undefined` if it cannot. */
export async function whyItStays(
  kube: Kube,
  object: KubeObject,
  isOwn: (object: KubeObject) => boolean,
  signal: AbortSignal,
): Promise<string | undefined> {
  const is = (kind: Kind): boolean => kind.kind === object.kind && groupOf(kind) === groupOf(object);
  if (DATA_HOLDERS.some(is)) return 'it may hold your data';
  if (!is(DEFINITION)) return undefined;
  const others = (await objectsOf(kube, object as Definition, signal))?.filter((one) => !isOwn(one));
  if (!others) return 'the objects of its kind cannot be listed';
  if (!others[0]) return undefined;
  const { namespace, name } = others[0].metadata;
  const more = others.length > 1 ? ` and ${others.length - 1} more` : '';
  return `deleting it would delete ${namespace ? `${namespace}/` : ''}${name}${more}`;
}
