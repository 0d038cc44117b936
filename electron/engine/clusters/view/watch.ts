import type { Kube } from '../../../../shared/node/kube/client.ts';
import { groupOf, type Kind } from '../../../../shared/node/kube/objects.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import { ClusterView, CORE_KINDS, type Part, referencesOf } from './view.ts';

/** One reconcile changes many objects. */
const GATHER_MS = 25;
/** Between two views, since a large cluster's are costly. */
const REST_MS = 100;

/** Watches core's objects, and each of `served` from the moment that one of them refers to it. */
export function watchCluster(
  kube: Kube,
  served: readonly Kind[],
  listener: (view: ClusterView) => void,
  signal: AbortSignal,
): void {
  const lists = new Map<Kind, Part[] | undefined>();
  let gathering: NodeJS.Timeout | undefined;
  let restedAt = 0;

  function publish(): void {
    gathering = undefined;
    const all = [...lists.values()];
    if (!signal.aborted && all.every((list) => list !== undefined)) listener(new ClusterView(all.flat()));
    restedAt = performance.now() + REST_MS;
  }

  function follow(kind: Kind | undefined): void {
    if (!kind || lists.has(kind)) return;
    lists.set(kind, undefined);
    const update = (objects: Part[]): void => {
      lists.set(kind, objects);
      for (const ref of objects.flatMap(referencesOf))
        follow(served.find((one) => one.kind === ref.kind && groupOf(one) === ref.apiGroup));
      gathering ??= setTimeout(publish, Math.max(GATHER_MS, restedAt - performance.now()));
    };
    watchKind(kube, kind, update, signal);
  }

  CORE_KINDS.forEach(follow);
}
