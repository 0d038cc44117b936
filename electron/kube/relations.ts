// Relations and their data bags as Secrets. One watch follows both, so it sees them in the order of their writes.
import { messageOf, SlipwayError } from '../../shared/errors.ts';
import { MADE_BY } from '../../shared/models/labels.ts';
import { applicationOf, unitNumber } from '../../shared/models/names.ts';
import { APPLICATION_LABEL, RECORD_KEY, RECORD_LABEL } from '../../shared/models/records.ts';
import { DataBag, isUnit, type ModelRelations, RelationRecord } from '../../shared/models/relations.ts';
import { hasStatus, type Kube } from './client.ts';
import { type DataObject, type KubeObject, reference, SECRET, secretData } from './objects.ts';
import { parseStored } from './records.ts';
import { watchKind } from './watch.ts';

const RELATION_LABEL = 'slipway.io/relation';

export interface Place {
  kube: Kube;
  namespace: string;
}

export type BagAddress = Pick<DataBag, 'relation' | 'owner'>;

export function relationReference(namespace: string, id: number): KubeObject {
  return reference(SECRET, `relation.${id}`, namespace);
}

function bagReference(namespace: string, { relation, owner }: BagAddress): KubeObject {
  const part = isUnit(owner) ? `unit-${unitNumber(owner)}` : 'application';
  return reference(SECRET, `${applicationOf(owner)}.relation-${relation}.${part}`, namespace);
}

function holding(
  record: RelationRecord | DataBag,
  { metadata }: KubeObject,
  labels: Record<string, string>,
): DataObject {
  const data = secretData({ [RECORD_KEY]: JSON.stringify(record) });
  return { ...SECRET, metadata: { ...metadata, labels: { ...MADE_BY, ...labels } }, data };
}

export function relationObject(namespace: string, record: RelationRecord): DataObject {
  const labels = { [RECORD_LABEL]: 'relation', [RELATION_LABEL]: String(record.id) };
  return holding(record, relationReference(namespace, record.id), labels);
}

function bagObject(namespace: string, bag: DataBag): DataObject {
  return holding(bag, bagReference(namespace, bag), {
    [RECORD_LABEL]: 'relation-data',
    [RELATION_LABEL]: String(bag.relation),
    [APPLICATION_LABEL]: applicationOf(bag.owner),
  });
}

/** A watch hands over every object at each change, and only one of them is new. */
const parsed = new WeakMap<DataObject, RelationRecord | DataBag>();

function parse(object: DataObject): RelationRecord | DataBag {
  const isBag = object.metadata.labels?.[RECORD_LABEL] === 'relation-data';
  const record = parsed.get(object) ?? (isBag ? parseStored(DataBag, object) : parseStored(RelationRecord, object));
  parsed.set(object, record);
  return record;
}

function parseAll(objects: DataObject[]): ModelRelations {
  const records = objects.map(parse);
  return {
    relations: records.filter((record) => 'ends' in record).sort((a, b) => a.id - b.id),
    bags: records.filter((record) => 'owner' in record),
  };
}

async function listObjects({ kube, namespace }: Place, id?: number, signal?: AbortSignal): Promise<DataObject[]> {
  const labelSelector = id === undefined ? RELATION_LABEL : `${RELATION_LABEL}=${id}`;
  return (await kube.list<DataObject>({ ...SECRET, labelSelector }, namespace, signal)).items;
}

export async function listRelations(place: Place, signal?: AbortSignal): Promise<ModelRelations> {
  return parseAll(await listObjects(place, undefined, signal));
}

/** While a record cannot be read the listener is not called, since leaving it out would look like its deletion. */
export function watchRelations(
  { kube, namespace, onProblem }: Place & { onProblem?: (message: string) => void },
  listener: (relations: ModelRelations) => void,
  signal: AbortSignal,
): void {
  const update = (objects: DataObject[]): void => {
    let relations: ModelRelations;
    try {
      relations = parseAll(objects);
    } catch (error) {
      return onProblem?.(error instanceof SlipwayError ? `${error.message} ${error.remedy}` : messageOf(error));
    }
    listener(relations);
  };
  watchKind(kube, { ...SECRET, namespace, labelSelector: RELATION_LABEL, onProblem }, update, signal);
}

export async function readBag(place: Place, address: BagAddress, signal: AbortSignal): Promise<DataBag | undefined> {
  const object = await place.kube.find<DataObject>(bagReference(place.namespace, address), signal);
  return object && parseStored(DataBag, object);
}

/** Loses no concurrent change. `change` returns `undefined` to leave it as it is. */
export async function changeBag(
  { kube, namespace }: Place,
  address: BagAddress,
  change: (bag: DataBag | undefined) => DataBag | undefined,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    const before = await kube.find<DataObject>(bagReference(namespace, address), signal);
    const bag = change(before && parseStored(DataBag, before));
    if (!bag) return;
    const object = bagObject(namespace, bag);
    object.metadata.resourceVersion = before?.metadata.resourceVersion;
    try {
      return void (await (before ? kube.replace(object, signal) : kube.create(object, signal)));
    } catch (error) {
      if (!hasStatus(error, 409) && !(before && hasStatus(error, 404))) throw error;
    }
  }
}

/** Deletes a dying relation, its record last, once no unit is in it. Those of `gone` applications do not count. */
export async function finishRelation(
  place: Place,
  id: number,
  signal: AbortSignal,
  gone: readonly string[] = [],
): Promise<void> {
  const { kube, namespace } = place;
  const { relations, bags } = parseAll(await listObjects(place, id, signal));
  if (relations[0]?.life === 'alive') return;
  if (bags.some(({ owner, left }) => isUnit(owner) && !left && !gone.includes(applicationOf(owner)))) return;
  await Promise.all(bags.map((bag) => kube.delete(bagReference(namespace, bag), signal)));
  await kube.delete(relationReference(namespace, id), signal);
}
