// Delivering an add-on and updating it are one thing: apply what it has now, and prune what it had before.
import type { Answers } from '../../../shared/common/answers.ts';
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { hasStatus, type Kube } from '../../../shared/node/kube/client.ts';
import {
  CONFIG_MAP,
  DEFINITION,
  groupOf,
  identityOf,
  isTrue,
  type KubeObject,
  type Manifest,
  NAMESPACE,
  SECRET,
} from '../../../shared/node/kube/objects.ts';
import type { Workload } from '../../../shared/node/kube/workloads.ts';
import type { Addon } from './addon.ts';
import { yieldDefaultClass } from './default-class.ts';
import { isWorkload } from './health.ts';
import { ADDON_LABEL, readInventory, writeInventory } from './inventory.ts';
import { adoptFields, isInherited, isOf, isOnlyName, isShared, ownerOf } from './ownership.ts';
import { holdsData, placeOf, prune } from './prune.ts';
import { refuseVolumes } from './remove.ts';

/** Changes with the add-on's version, ConfigMaps and Secrets, so that its pods start again and take them up. */
const CONFIGURATION = 'slipway.io/configuration';
const IMMUTABLE = /field is immutable|updates to \w+ are forbidden|cannot change roleRef/;

const isConfiguration = ({ kind }: KubeObject): boolean => kind === CONFIG_MAP.kind || kind === SECRET.kind;

/** What an object needs comes before it. An APIService with no pods behind it would break discovery. */
function stageOf(object: KubeObject): number {
  if (object.kind === NAMESPACE.kind || object.kind === DEFINITION.kind) return 0;
  if (isWorkload(object)) return 2;
  return /^(apiregistration|admissionregistration)\./.test(groupOf(object)) ? 3 : 1;
}

/** In the order of applying. Of two definitions of one object, the first counts. */
export async function objectsOf(addon: Addon, answers: Answers): Promise<Manifest[]> {
  const distinct = [...Map.groupBy(await addon.objects(answers), identityOf).values()].flatMap(([one]) => one ?? []);
  return distinct.toSorted((one, other) => stageOf(one) - stageOf(other));
}

interface Claimed {
  object: Manifest;
  live?: KubeObject;
}

/** The objects that are ours to write. It refuses if another owner has any, and changes nothing. */
export async function claim(kube: Kube, addon: Addon, objects: Manifest[], signal: AbortSignal): Promise<Claimed[]> {
  const found = await Promise.all(objects.map(async (object) => ({ object, live: await kube.find(object, signal) })));
  const isKnown = (live: KubeObject): boolean =>
    isOf(addon.name, live) || (addon.inherited !== undefined && isInherited(live));
  const isThere = found.some(({ live }) => live && isKnown(live));
  const isOurs = ({ live }: Claimed): boolean => !live || isKnown(live) || (isThere && isOnlyName(live));
  const taken = found.flatMap((one) => (one.live && !isOurs(one) && !isShared(one.live) ? [one.live] : []));
  const [first] = taken;
  if (!first) return found.filter(isOurs);
  const others = taken.length > 1 ? ` So are: ${taken.slice(1).map(placeOf).join(', ')}.` : '';
  throw new SlipwayError(
    'not-ours',
    `The add-on ${addon.name} needs ${placeOf(first)}, which is there already and belongs to ${ownerOf(first)}.${others}`,
    { remedy: `Keep what is there, or remove it and add ${addon.name} again. Nothing of the add-on was changed.` },
  );
}

function marked(object: Manifest, addon: string, configuration: string): Manifest {
  const labelled = <Marks extends { labels?: Record<string, string> }>(metadata: Marks): Marks => ({
    ...metadata,
    labels: { ...metadata.labels, [ADDON_LABEL]: addon },
  });
  const copy = { ...object, metadata: labelled(object.metadata) };
  if (!isWorkload(object)) return copy;
  const { spec } = object as Manifest & Workload;
  const annotations = { ...spec.template.metadata?.annotations, [CONFIGURATION]: configuration };
  const metadata = labelled({ ...spec.template.metadata, annotations });
  return { ...copy, spec: { ...spec, template: { ...spec.template, metadata } } };
}

/** An object whose new version differs in a field that cannot be changed is made again. */
async function apply(kube: Kube, object: Manifest, signal: AbortSignal): Promise<KubeObject> {
  try {
    return await kube.apply(object, signal);
  } catch (error) {
    if (!hasStatus(error, 422) || !IMMUTABLE.test(messageOf(error)) || holdsData(object)) throw error;
    await kube.delete(object, signal);
    await pollUntil(async () => !(await kube.find(object, signal)), signal);
    return kube.apply(object, signal);
  }
}

/** Can be repeated, also after it was cut off. Returns what an earlier version had and that stays, as it may hold data. */
export async function deliver(kube: Kube, addon: Addon, answers: Answers, signal: AbortSignal): Promise<KubeObject[]> {
  const { name, essential } = addon;
  const asked = await yieldDefaultClass(kube, name, await objectsOf(addon, answers), signal);
  const claimed = await claim(kube, addon, asked, signal);
  const objects = claimed.map(({ object }) => object);
  const before = await readInventory(kube, name, signal);
  const wanted = new Set(objects.map(identityOf));
  const dropped = before?.objects.filter((object) => !wanted.has(identityOf(object))) ?? [];
  const drivers = dropped.filter(({ kind }) => kind === 'CSIDriver');
  await refuseVolumes(kube, name, drivers, signal);
  // First, so that nothing is ever in the cluster without being listed.
  await writeInventory(
    kube,
    name,
    { ...before, essential, unfinished: 'delivery', objects: [...dropped, ...objects] },
    signal,
  );

  // Not a hash of their content, from which whoever may read a pod could guess a password.
  const revisions: (string | undefined)[] = [addon.version(answers)];
  for (const stage of Map.groupBy(claimed, ({ object }) => stageOf(object)).values()) {
    const configuration = revisions.join(' ');
    const applied = await Promise.all(
      stage.map(async ({ object, live }) => {
        if (live && isInherited(live)) await adoptFields(kube, live, name, signal);
        const result = await apply(kube, marked(object, name, configuration), signal);
        if (object.kind === DEFINITION.kind)
          await pollUntil(async () => isTrue(await kube.find(object, signal), 'Established'), signal, 200);
        return result;
      }),
    );
    revisions.push(...applied.filter(isConfiguration).map(({ metadata }) => metadata.resourceVersion));
  }
  const kept = await prune(kube, name, dropped, signal);
  await writeInventory(kube, name, { version: addon.version(answers), essential, objects }, signal);
  return kept;
}
