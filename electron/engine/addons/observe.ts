// What a cluster has of each add-on. The list, the window and the waits all go by this.
import type { AddonStatus } from '../../../shared/common/addons.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { messageOf } from '../../../shared/common/errors.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { identityOf, type KubeObject, POD } from '../../../shared/node/kube/objects.ts';
import type { WatchRequest } from '../../../shared/node/kube/watch.ts';
import { type Workload, WORKLOAD_KINDS } from '../../../shared/node/kube/workloads.ts';
import type { Addon } from './addon.ts';
import { API_SERVICE, whyNotReady } from './health.ts';
import { ADDON_LABEL, addonListedIn, INVENTORIES, type Inventory, parseInventory } from './inventory.ts';
import { imagesChangedBy, isInherited } from './ownership.ts';

/** An inherited workload has no label of ours. */
export const OBSERVED: readonly WatchRequest[] = [
  INVENTORIES,
  ...Object.values(WORKLOAD_KINDS),
  ...[API_SERVICE, POD].map((kind) => ({ ...kind, labelSelector: ADDON_LABEL })),
];

export async function readObserved(kube: Kube, signal: AbortSignal): Promise<KubeObject[]> {
  const lists = await Promise.all(OBSERVED.map((kind) => kube.list(kind, kind.namespace, signal)));
  return lists.flatMap(({ items }) => items);
}

type Observation = Pick<AddonStatus, 'state' | 'version' | 'problem' | 'inherited' | 'changedBy'>;

function listed(name: string, stored: KubeObject, live: readonly KubeObject[]): Observation {
  let inventory: Inventory;
  try {
    inventory = parseInventory(stored);
  } catch (error) {
    return { state: 'unknown', problem: messageOf(error) };
  }
  const { version, unfinished, objects } = inventory;
  const problem = unfinished ? `its ${unfinished} has not finished` : whyNotReady(name, objects, live);
  return { state: problem ? 'not-ready' : 'ready', version, problem };
}

export function observeAddon(
  { name, inherited }: Pick<Addon, 'name' | 'inherited'>,
  live: readonly KubeObject[],
): Observation {
  const stored = live.find((object) => addonListedIn(object) === name);
  if (stored) return listed(name, stored, live);
  const workload = inherited && live.find((object) => identityOf(object) === identityOf(inherited.workload));
  if (!workload || !isInherited(workload)) return { state: 'absent' };
  const images = (workload as Workload).spec.template.spec.containers.map(({ image }) => image);
  const problem = whyNotReady(name, [workload], live);
  return {
    state: problem ? 'not-ready' : 'ready',
    version: /:([^:/@]+)(@|$)/.exec(images.find((image) => image.includes(inherited.image)) ?? '')?.[1],
    problem,
    inherited: true,
    changedBy: imagesChangedBy(workload),
  };
}

/** Without `live`, nothing is known of the cluster. It may also hold add-ons that only another Slipway offers. */
export function statusesOf(offered: readonly Addon[], answers: Answers, live?: readonly KubeObject[]): AddonStatus[] {
  const statuses = offered.map((addon): AddonStatus => {
    const { name, title, summary, essential } = addon;
    const seen: Observation = live ? observeAddon(addon, live) : { state: 'unknown' };
    const available = addon.version(answers);
    const hasUpdate = seen.version !== undefined && seen.version !== available;
    return {
      name,
      title,
      summary,
      essential,
      settings: addon.settings?.(answers) ?? {},
      available,
      hasUpdate,
      ...seen,
    };
  });
  const others = (live ?? [])
    .flatMap((object) => addonListedIn(object) ?? [])
    .filter((name) => !offered.some((addon) => addon.name === name))
    .map((name) => ({
      name,
      title: name,
      summary: 'This Slipway does not offer it for this cluster.',
      settings: {},
      hasUpdate: false,
      ...observeAddon({ name }, live ?? []),
    }));
  return [...statuses, ...others];
}
