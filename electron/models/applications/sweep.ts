// Deletes what belongs to an application, whoever made it.
import {
  creatorLabels,
  hasLabels,
  MODEL_UUID_LABEL,
  operatorSelector,
  selectorText,
} from '../../../shared/models/labels.ts';
import { APPLICATION_LABEL, RECORD_LABEL } from '../../../shared/models/records.ts';
import { type Kind, type KubeObject, STATEFUL_SET, VOLUME_CLAIM } from '../../kube/objects.ts';
import type { Model } from '../open-model.ts';
import { dropRelationsOf } from '../relations/life-cycle.ts';
import { CHARM_MADE, CLUSTER_WIDE, deleteAndWait, IN_MODEL, WITH_PODS } from '../removal.ts';
import { unlessForbidden } from '../rights.ts';

export interface SweepOptions {
  /** Leave the workload's volumes. */
  keepStorage: boolean;
  /** Whether it was trusted, and so may have cluster-wide objects that must not be missed. */
  trust: boolean;
}

async function find(model: Model, name: string, wanted: readonly Kind[], signal: AbortSignal): Promise<KubeObject[]> {
  const clusterWide = wanted === CLUSTER_WIDE;
  const labelSelector = selectorText({
    [APPLICATION_LABEL]: name,
    ...(clusterWide && { [MODEL_UUID_LABEL]: model.uuid }),
  });
  const lists = await Promise.all(
    wanted.map((kind) => model.kube.list({ ...kind, labelSelector }, clusterWide ? undefined : model.name, signal)),
  );
  return lists.flatMap(({ items }) => items);
}

/** What the charm made itself, as far as the model's webhook saw it and the user may list it. */
async function findCharmMade(model: Model, name: string, trust: boolean, signal: AbortSignal): Promise<KubeObject[]> {
  const labelSelector = selectorText(creatorLabels(model.uuid, name));
  const list = async (kind: Kind, namespace?: string): Promise<KubeObject[]> =>
    (await unlessForbidden(model.kube.list({ ...kind, labelSelector }, namespace, signal)))?.items ?? [];
  const lists = await Promise.all([
    ...[...WITH_PODS, ...CHARM_MADE, ...IN_MODEL].map((kind) => list(kind, model.name)),
    ...(trust ? CLUSTER_WIDE.map((kind) => list(kind)) : []),
  ]);
  return lists.flat();
}

/** What a deploy or a removal that was killed halfway has left. */
export async function hasLeftovers(model: Model, name: string, signal: AbortSignal): Promise<boolean> {
  return (await find(model, name, [...WITH_PODS, ...IN_MODEL], signal)).length > 0;
}

export async function sweepApplication(
  model: Model,
  name: string,
  options: SweepOptions,
  signal: AbortSignal,
): Promise<void> {
  const remove = (objects: KubeObject[]): Promise<unknown> =>
    Promise.all(objects.map((object) => deleteAndWait(model.kube, object, signal)));
  const isOperators = (object: KubeObject): boolean => hasLabels(object, operatorSelector(name, model.legacyLabels));
  const isRecord = (object: KubeObject): boolean => hasLabels(object, { [RECORD_LABEL]: 'application' });

  // The operator first, or it would make the rest again.
  await remove((await find(model, name, [STATEFUL_SET], signal)).filter(isOperators));
  await remove(await find(model, name, WITH_PODS, signal));
  await dropRelationsOf(model, name, signal);
  const listing = find(model, name, CLUSTER_WIDE, signal);
  const clusterWide = (await (options.trust ? listing : unlessForbidden(listing))) ?? [];
  const found = await Promise.all([
    find(model, name, IN_MODEL, signal),
    findCharmMade(model, name, options.trust, signal),
  ]);
  const rest = found
    .flat()
    .filter((object) => !options.keepStorage || object.kind !== VOLUME_CLAIM.kind || isOperators(object));
  await remove([...clusterWide, ...rest.filter((object) => !isRecord(object))]);
  // Last, so that an interrupted removal still shows, and can be run again.
  await remove(rest.filter(isRecord));
}
