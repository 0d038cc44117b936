// Copies a cluster's objects to the target of a move, and removes such copies.
import { isDeepStrictEqual } from 'node:util';
import { InputError, SlipwayError } from '../../../../../shared/common/errors.ts';
import { hasStatus } from '../../../../../shared/node/kube/client.ts';
import { isCluster } from '../../../../../shared/node/kube/cluster-api.ts';
import { type KubeObject, type Manifest, NAMESPACE, reference } from '../../../../../shared/node/kube/objects.ts';
import { pause } from '../../../../../shared/node/async/wait.ts';
import { type ObjectGraph, titleOf } from './graph.ts';
import type { MoveClient } from './client.ts';

const MOVE_ID = 'slipway.io/move';
const LOOK_AGAIN_MS = 500;
const MOST_REMOVALS = 4;

export const moveIdOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[MOVE_ID];

export function referencesTo(objects: readonly KubeObject[]): KubeObject[] {
  return objects.map(({ apiVersion, kind, metadata: { name, namespace, uid } }) => ({
    apiVersion,
    kind,
    metadata: { name, namespace, uid },
  }));
}

/** `uids` maps each owner's UID to that of its copy. An owner that has none is dropped. */
export function copyOf(
  object: KubeObject,
  id: string,
  uids: ReadonlyMap<string | undefined, string | undefined>,
): KubeObject {
  const ownerReferences = object.metadata.ownerReferences?.flatMap((owner) => {
    const uid = uids.get(owner.uid);
    return uid ? [{ ...owner, uid }] : [];
  });
  const annotations = { ...object.metadata.annotations, [MOVE_ID]: id };
  const fresh = { uid: undefined, resourceVersion: undefined, generateName: undefined };
  return { ...object, metadata: { ...object.metadata, ...fresh, annotations, ownerReferences } };
}

export function nameTaken(object: KubeObject, server: string): InputError {
  return new InputError('move-refused', `${server} already has a ${titleOf(object)}, which is not this cluster's.`, {
    remedy: 'Move the cluster somewhere else, or remove that object if nothing uses it.',
  });
}

/** The objects that the target already has and can share, such as an identity. Any other object in the way is a refusal. */
export async function sharedWith(
  target: MoveClient,
  graph: ObjectGraph,
  id: string,
): Promise<Map<KubeObject, KubeObject>> {
  const clusters = graph.below(graph.objects.filter(isCluster));
  const content = (object: KubeObject): unknown[] =>
    ['spec', 'data', 'binaryData'].map((key) => (object as Manifest)[key]);
  const found = await Promise.all(graph.objects.map((object) => target.find(object)));
  const copies = new Set(copiesAmong(found, id));
  const shared = new Map<KubeObject, KubeObject>();
  for (const [index, object] of graph.objects.entries()) {
    const there = found[index];
    if (!there || copies.has(there)) continue;
    if (clusters.has(object) || !isDeepStrictEqual(content(object), content(there)))
      throw nameTaken(object, target.kube.server);
    shared.set(object, there);
  }
  return shared;
}

/** The Cluster in `graph` is paused, and so is its copy. */
export async function copyInto(
  target: MoveClient,
  graph: ObjectGraph,
  id: string,
  shared: ReadonlyMap<KubeObject, KubeObject> = new Map(),
): Promise<void> {
  for (const name of new Set(graph.objects.flatMap(({ metadata }) => metadata.namespace ?? []))) {
    const namespace = reference(NAMESPACE, name);
    if (!(await target.find(namespace))) await target.call((kube, signal) => kube.createIfAbsent(namespace, signal));
  }
  const uids = new Map<string | undefined, string | undefined>();
  for (const object of graph.groups().flat()) {
    target.context.waitingFor(`${target.kube.server} to take the objects`);
    const made = shared.get(object) ?? (await make(target, copyOf(object, id, uids)));
    uids.set(object.metadata.uid, made.metadata.uid);
  }
}

async function make(target: MoveClient, copy: KubeObject): Promise<KubeObject> {
  const made = await target.call(async (kube, signal) => {
    try {
      return await kube.create(copy, signal);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      // The name was free just now, so a response was lost, or a controller made the object from an earlier copy.
      await kube.put(copy, signal);
      return kube.patch(copy, {}, '', signal);
    }
  });
  // Creating made us the manager of every field, and Cluster API could then never drop one.
  const { managedFields } = copy.metadata as { managedFields?: unknown[] };
  if (managedFields) await target.call((kube, signal) => kube.patch(made, { metadata: { managedFields } }, '', signal));
  return made;
}

/** The copies that this move made, and those that a controller has since made from them or from the copies in `gone`. */
function copiesAmong(
  found: readonly (KubeObject | undefined)[],
  id: string,
  gone: readonly KubeObject[] = [],
): KubeObject[] {
  const objects = found.filter((object) => object !== undefined);
  const marked = new Set(
    [...gone, ...objects.filter((object) => moveIdOf(object) === id)].map(({ metadata }) => metadata.uid),
  );
  return objects.filter(
    ({ metadata }) => marked.has(metadata.uid) || metadata.ownerReferences?.some(({ uid }) => marked.has(uid)),
  );
}

/** Checks again after a moment, since a controller that has not yet seen a deletion may make one more object. */
export async function removeCopies(target: MoveClient, sent: readonly KubeObject[], id: string): Promise<void> {
  const gone: KubeObject[] = [];
  for (let removals = 0; ; removals++) {
    const copies = copiesAmong(await Promise.all(sent.map((ref) => target.find(ref))), id, gone);
    if (copies.length === 0) return;
    if (removals === MOST_REMOVALS) {
      const titles = copies.map(titleOf).join(', ');
      throw new SlipwayError('move-unfinished', `${target.kube.server} still has copies from this move: ${titles}.`, {
        remedy: 'A controller there makes them again as they are removed. Wait a minute, then try again.',
      });
    }
    await target.remove(copies);
    gone.push(...copies);
    await pause(LOOK_AGAIN_MS, target.context.signal);
  }
}
