// What an application or a model has outside its namespace, and which of that can go.
import { SlipwayError } from '../../../shared/common/errors.ts';
import { hasLabels, type Labels, selectorText } from '../../../shared/node/juju/labels.ts';
import { operatorName } from '../../../shared/common/models/names.ts';
import { APPLICATION_LABEL } from '../../../shared/common/models/records.ts';
import { DATA_HOLDERS, whyItStays } from '../../../shared/node/kube/cascade.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import {
  DEFINITION,
  describeObject,
  type Kind,
  type KubeObject,
  NAMESPACE,
  reference,
  STATEFUL_SET,
} from '../../../shared/node/kube/objects.ts';
import { imagesOf } from './model-operator/summary.ts';
import { CLUSTER_WIDE, deleteAndWait } from './removal.ts';
import { unlessForbidden } from '../../../shared/node/kube/rights.ts';
import type { Workload } from '../../../shared/node/kube/workloads.ts';
import { isOldOperator } from './upgrade/versions.ts';
import type { ModelNamespace } from './volumes/read.ts';

export interface ClusterWide {
  /** In the order of removal. */
  going: KubeObject[];
  staying: { object: KubeObject; why: string }[];
  /** The kinds that the user may not list. */
  unseen: string[];
}

/** Finds the objects that have any of the `owners`' sets of labels. */
export async function surveyClusterWide(
  { kube, name }: ModelNamespace,
  owners: readonly Labels[],
  signal: AbortSignal,
): Promise<ClusterWide> {
  const unseen = new Set<string>();
  async function list(kind: Kind, owner: Labels): Promise<KubeObject[]> {
    const found = await unlessForbidden(kube.list({ ...kind, labelSelector: selectorText(owner) }, undefined, signal));
    if (!found && CLUSTER_WIDE.includes(kind)) unseen.add(kind.kind);
    return found?.items.filter(({ metadata }) => kind !== NAMESPACE || metadata.name !== name) ?? [];
  }
  const lists = [...CLUSTER_WIDE, ...DATA_HOLDERS].flatMap((kind) => owners.map((owner) => list(kind, owner)));
  const isOwn = (object: KubeObject): boolean => owners.some((owner) => hasLabels(object, owner));
  const checked = await Promise.all(
    (await Promise.all(lists))
      .flat()
      .map(async (object) => ({ object, why: await whyItStays(kube, object, isOwn, signal) })),
  );
  return {
    going: checked.flatMap(({ object, why }) => (why ? [] : [object])),
    staying: checked.flatMap(({ object, why }) => (why ? [{ object, why }] : [])),
    unseen: [...unseen].toSorted(),
  };
}

export function describeStaying({ staying }: Pick<ClusterWide, 'staying'>): string[] {
  return staying.map(({ object, why }) => `${describeObject(object)}, because ${why}`);
}

/** Deleting a CRD deletes its objects, so it goes only if the confirmation listed it. Returns notes on what is left. */
export async function removeClusterWide(
  kube: Kube,
  { going, staying }: ClusterWide,
  isNamed: (object: KubeObject) => boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const unnamed = going.filter((object) => object.kind === DEFINITION.kind && !isNamed(object));
  const deletable = going.filter((object) => !unnamed.includes(object));
  for (const objects of Map.groupBy(deletable, ({ kind }) => kind).values())
    await Promise.all(objects.map((object) => deleteAndWait(kube, object, signal)));
  const left = [...staying, ...unnamed.map((object) => ({ object, why: 'the confirmation did not list it' }))];
  return describeStaying({ staying: left }).map((text) => `Left ${text}.`);
}

/** Call before a removal. Refuses if an old operator would delete too much, or with `force` deletes that operator. */
export async function guardAgainstOldOperators(
  { kube, name: model }: ModelNamespace,
  { staying }: ClusterWide,
  force: boolean,
  signal: AbortSignal,
): Promise<void> {
  for (const { object } of staying) {
    const application = object.metadata.labels?.[APPLICATION_LABEL];
    const operator =
      application && (await kube.find<Workload>(reference(STATEFUL_SET, operatorName(application), model), signal));
    if (!operator || !isOldOperator(imagesOf(operator).version)) continue;
    if (!force) {
      const message = `The operator of "${application}" is an older one, which would delete ${describeObject(object)} with all that it holds.`;
      throw new SlipwayError('operator-too-old', message, {
        remedy: `Run \`slipway operator upgrade ${application}\` first, or add --force to run no hooks. Nothing was changed.`,
      });
    }
    await deleteAndWait(kube, operator, signal);
  }
}
