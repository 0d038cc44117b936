// Relations and their data bags as Secrets. One watch follows both, so it sees them in the order of their writes.
import { MADE_BY } from './labels.ts';
import { applicationOf, unitNumber } from '../../common/models/names.ts';
import { APPLICATION_LABEL, RECORD_KEY, RECORD_LABEL } from '../../common/models/records.ts';
import { DataBag, isUnit, type ModelRelations, RelationRecord } from '../../common/models/relations.ts';
import { ignoreStatus, type Kube } from '../kube/client.ts';
import { type DataObject, type KubeObject, reference, SECRET, secretData } from '../kube/objects.ts';
import { parseStored, watchParsed } from './records.ts';

export const RELATION_LABEL = 'slipway.io/relation';

/** Every relation and data bag. */
export const RELATION_OBJECTS = { ...SECRET, labelSelector: RELATION_LABEL };

export interface Place {
  kube: Kube;
  namespace: string;
}

export type BagAddress = Pick<DataBag, 'relation' | 'owner'>;

function relationReference(namespace: string, id: number): KubeObject {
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

/** Skips objects of other kinds. */
export function parseRelations(objects: readonly KubeObject[]): ModelRelations {
  const records = objects
    .filter(({ kind, metadata }) => kind === SECRET.kind && metadata.labels?.[RELATION_LABEL])
    .map(parse);
  return {
    relations: records.filter((record) => 'ends' in record).sort((a, b) => a.id - b.id),
    bags: records.filter((record) => 'owner' in record),
  };
}

/** With `ids`, only those relations. */
export async function listRelations(
  { kube, namespace }: Place,
  signal?: AbortSignal,
  ids?: readonly number[],
): Promise<ModelRelations> {
  if (ids?.length === 0) return { relations: [], bags: [] };
  const labelSelector = ids ? `${RELATION_LABEL} in (${ids.join(',')})` : RELATION_LABEL;
  return parseRelations((await kube.list({ ...SECRET, labelSelector }, namespace, signal)).items);
}

export function watchRelations(
  { kube, namespace, onProblem }: Place & { onProblem?: (message: string) => void },
  listener: (relations: ModelRelations) => void,
  signal: AbortSignal,
): void {
  watchParsed(kube, { ...RELATION_OBJECTS, namespace, onProblem }, parseRelations, listener, signal);
}

/** Loses no concurrent change. `change` returns `undefined` to leave it as it is. Returns what is stored then. */
export async function changeBag(
  { kube, namespace }: Place,
  address: BagAddress,
  change: (bag: DataBag | undefined) => DataBag | undefined,
  signal: AbortSignal,
): Promise<DataBag | undefined> {
  for (;;) {
    const before = await kube.find<DataObject>(bagReference(namespace, address), signal);
    const stored = before && parseStored(DataBag, before);
    const bag = change(stored);
    if (!bag) return stored;
    const object = bagObject(namespace, bag);
    object.metadata.resourceVersion = before?.metadata.resourceVersion;
    const written = before
      ? kube.replace(object, signal).catch(ignoreStatus(404, 409))
      : kube.create(object, signal).catch(ignoreStatus(409));
    if (await written) return bag;
  }
}

/** Deletes a dying relation, its record last, once no unit is in it. With `force`, at once. */
export async function finishRelation(place: Place, id: number, signal: AbortSignal, force = false): Promise<void> {
  const { kube, namespace } = place;
  const { relations, bags } = await listRelations(place, signal, [id]);
  if (relations[0]?.life === 'alive') return;
  if (!force && bags.some(({ owner, left }) => isUnit(owner) && !left)) return;
  await Promise.all(bags.map((bag) => kube.delete(bagReference(namespace, bag), signal)));
  await kube.delete(relationReference(namespace, id), signal);
}

/** Takes a unit out of a relation, and finishes that if it was the last one in. */
export async function leaveRelation(place: Place, address: BagAddress, signal: AbortSignal): Promise<void> {
  const leave = (bag: DataBag | undefined): DataBag | undefined =>
    bag && !bag.left ? { ...bag, left: true, version: bag.version + 1 } : undefined;
  await changeBag(place, address, leave, signal);
  await finishRelation(place, address.relation, signal);
}
