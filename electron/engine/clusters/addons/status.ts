// A cluster's add-ons, as `addon list` and the window show them. It needs none of the cluster's secrets.
import type { AddonList } from '../../../../shared/common/addons.ts';
import { messageOf } from '../../../../shared/common/errors.ts';
import { ALERT_SECONDS, watchKinds } from '../../../../shared/node/kube/watch.ts';
import { OBSERVED, readObserved, statusesOf } from '../../addons/observe.ts';
import { ClusterStore } from '../store.ts';
import { ClusterAddons } from './delivery.ts';

/** Reads files only. */
export async function storedAddons(name: string): Promise<ClusterAddons> {
  const store = new ClusterStore(name);
  return ClusterAddons.of(store, (await store.record()).answers);
}

export async function listAddons(name: string, signal: AbortSignal): Promise<AddonList> {
  const addons = await storedAddons(name);
  const live = await readObserved(await addons.connectIfRunning(), signal);
  return { addons: statusesOf(addons.offered, addons.answers, live) };
}

export function watchAddons(name: string, listener: (list: AddonList) => void, signal: AbortSignal): void {
  let last: string | undefined;
  function report(list: AddonList): void {
    // Most changes of a cluster's workloads concern no add-on.
    if (last !== (last = JSON.stringify(list)) && !signal.aborted) listener(list);
  }
  async function watch(): Promise<void> {
    const addons = await storedAddons(name);
    const { offered, answers } = addons;
    const onProblem = (problem: string): void => report({ addons: statusesOf(offered, answers), problem });
    report({ addons: statusesOf(offered, answers) });
    watchKinds(
      await addons.connect(),
      OBSERVED.map((kind) => ({ ...kind, onProblem, renewSeconds: ALERT_SECONDS })),
      (live) => report({ addons: statusesOf(offered, answers, live) }),
      signal,
    );
  }
  watch().catch((error: unknown) => report({ addons: [], problem: messageOf(error) }));
}
