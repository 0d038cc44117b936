// Deletes what belongs to an application, whoever made it.
import { creatorLabels, hasLabels, MODEL_UUID_LABEL, selectorText } from '../../../../shared/node/juju/labels.ts';
import { APPLICATION_LABEL, RECORD_LABEL } from '../../../../shared/common/models/records.ts';
import { isVolume } from '../../../../shared/node/juju/claims.ts';
import { KubeError } from '../../../../shared/node/kube/client.ts';
import { type Kind, type KubeObject, STATEFUL_SET } from '../../../../shared/node/kube/objects.ts';
import { type ClusterWide, removeClusterWide, surveyClusterWide } from '../cluster-wide.ts';
import type { Model } from '../open-model.ts';
import { dropRelationsOf } from '../relations/life-cycle.ts';
import { changedMeanwhile, CHARM_MADE, deleteAndWait, IN_MODEL, WITH_PODS } from '../removal.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';
import { destroyVolumes, notesOn } from '../volumes/destroy.ts';
import { disownVolumes } from '../volumes/retain.ts';
import { recordUid } from './application.ts';

export interface SweepOptions {
  /** The uid of the application's record, if it has one. */
  uid?: string;
  /** Whether a volume or a CRD may be destroyed. */
  isNamed: (object: KubeObject) => boolean;
  /** Whether the application was trusted, and so may have cluster-wide objects that must not be missed. */
  trust: boolean;
}

async function find(model: Model, name: string, wanted: readonly Kind[], signal: AbortSignal): Promise<KubeObject[]> {
  const labelSelector = `${APPLICATION_LABEL}=${name}`;
  const lists = await Promise.all(
    wanted.map((kind) => model.kube.list({ ...kind, labelSelector }, model.name, signal)),
  );
  return lists.flatMap(({ items }) => items).filter((object) => !isVolume(object));
}

/** What the charm made itself, as far as the model's webhook saw it and the user may list it. */
async function findCharmMade(model: Model, name: string, signal: AbortSignal): Promise<KubeObject[]> {
  const labelSelector = selectorText(creatorLabels(model.uuid, name));
  const lists = await Promise.all(
    [...WITH_PODS, ...CHARM_MADE, ...IN_MODEL].map((kind) =>
      unlessForbidden(model.kube.list({ ...kind, labelSelector }, model.name, signal)),
    ),
  );
  return lists.flatMap((list) => list?.items ?? []).filter((object) => !isVolume(object));
}

export async function clusterWideOf(
  model: Model,
  name: string,
  trust: boolean,
  signal: AbortSignal,
): Promise<ClusterWide> {
  const owners = [{ [APPLICATION_LABEL]: name, [MODEL_UUID_LABEL]: model.uuid }, creatorLabels(model.uuid, name)];
  const found = await surveyClusterWide(model, owners, signal);
  if (trust && found.unseen.length > 0)
    throw new KubeError(
      403,
      `"${name}" is trusted, and you may not list ${found.unseen.join(', ')} to remove what it has.`,
    );
  return found;
}

/** Whether a deploy or a removal that was killed halfway has left objects behind. Kept volumes do not count. */
export async function hasLeftovers(model: Model, name: string, signal: AbortSignal): Promise<boolean> {
  return (await find(model, name, [...WITH_PODS, ...IN_MODEL], signal)).length > 0;
}

/** Returns notes on its volumes, and on what is left. */
export async function sweepApplication(
  model: Model,
  name: string,
  { uid, isNamed, trust }: SweepOptions,
  signal: AbortSignal,
): Promise<string[]> {
  // Checked after each listing: another workstation may have finished this removal, and deployed the name again.
  async function refuseSuccessor(): Promise<void> {
    const found = await recordUid(model, name, signal);
    if (found && found !== uid) throw changedMeanwhile(`"${name}" has been deployed again`);
  }
  async function remove(objects: KubeObject[]): Promise<void> {
    await refuseSuccessor();
    await Promise.all(objects.map((object) => deleteAndWait(model.kube, object, signal)));
  }
  const isOperators = (object: KubeObject): boolean => hasLabels(object, model.labels.operator(name));
  const isRecord = (object: KubeObject): boolean => hasLabels(object, { [RECORD_LABEL]: 'application' });

  // The operator first, or it would make the rest again.
  await remove((await find(model, name, [STATEFUL_SET], signal)).filter(isOperators));
  await disownVolumes(model, name, signal);
  await remove(await find(model, name, WITH_PODS, signal));
  await dropRelationsOf(model, name, signal);
  const clusterWide = await clusterWideOf(model, name, trust, signal);
  await refuseSuccessor();
  const left = await removeClusterWide(model.kube, clusterWide, isNamed, signal);
  const rest = (await Promise.all([find(model, name, IN_MODEL, signal), findCharmMade(model, name, signal)])).flat();
  await remove(rest.filter((object) => !isRecord(object)));
  const volumes = await destroyVolumes(model, name, ({ object }) => isNamed(object), signal);
  // The record goes last, so that an interrupted removal still shows, and can be run again.
  await remove(rest.filter(isRecord));
  return [...notesOn(volumes), ...left];
}
