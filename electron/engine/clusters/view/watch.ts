import type { Kube } from '../../../../shared/node/kube/client.ts';
import { groupOf, type Kind } from '../../../../shared/node/kube/objects.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import { ClusterView, type CapiObject, referencesOf } from './view.ts';

/** One reconcile changes many objects. */
const GATHER_MS = 25;
/** A large cluster's views are costly, so each is followed by a rest of 1 ms for each object, up to this. */
const LONGEST_REST_MS = 100;

/** Watches `kinds`, and each of `served` from the moment that a watched object refers to it. */
export function watchCluster(
  kube: Kube,
  kinds: readonly Kind[],
  served: readonly Kind[],
  listener: (view: ClusterView) => void,
  signal: AbortSignal,
): void {
  const lists = new Map<Kind, CapiObject[] | undefined>();
  let gathering: NodeJS.Timeout | undefined;
  let restedAt = 0;

  function publish(): void {
    gathering = undefined;
    const all = [...lists.values()];
    if (!signal.aborted && all.every((list) => list !== undefined)) listener(new ClusterView(all.flat()));
    restedAt = performance.now() + Math.min(all.flat().length, LONGEST_REST_MS);
  }

  function follow(kind: Kind | undefined): void {
    if (!kind || lists.has(kind)) return;
    lists.set(kind, undefined);
    const update = (objects: CapiObject[]): void => {
      lists.set(kind, objects);
      for (const ref of objects.flatMap(referencesOf))
        follow(served.find((one) => one.kind === ref.kind && groupOf(one) === ref.apiGroup));
      gathering ??= setTimeout(publish, Math.max(GATHER_MS, restedAt - performance.now()));
    };
    watchKind(kube, kind, update, signal);
  }

  kinds.forEach(follow);
}
