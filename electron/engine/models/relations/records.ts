// Makes and ends the records of relations.
import { InputError } from '../../../../shared/common/errors.ts';
import {
  checkLimits,
  isSamePairing,
  type Pairing,
  type Relatable,
} from '../../../../shared/common/models/endpoints.ts';
import { MADE_BY } from '../../../../shared/node/juju/labels.ts';
import { type ApplicationRecord, RECORD_FORMAT } from '../../../../shared/common/models/records.ts';
import { isPeer, type RelationRecord, relationText } from '../../../../shared/common/models/relations.ts';
import { ignoreStatus, retryOnConflict } from '../../../../shared/node/kube/client.ts';
import { CONFIG_MAP, type DataObject, reference } from '../../../../shared/node/kube/objects.ts';
import { listRecords } from '../../../../shared/node/juju/records.ts';
import {
  finishRelation,
  listRelations,
  type Place,
  RELATION_LABEL,
  relationObject,
} from '../../../../shared/node/juju/relations.ts';
import type { ModelNamespace } from '../volumes/read.ts';

/** A ConfigMap that outlives the relations, so that a charm never meets an id twice. */
const COUNTER = 'relation-ids';

export const placeOf = ({ kube, name }: ModelNamespace): Place => ({ kube, namespace: name });

export function relatable({ name, charm }: ApplicationRecord): Relatable {
  return { application: name, endpoints: charm.info.relations };
}

async function readCounter(model: ModelNamespace, signal: AbortSignal): Promise<{ next: number; object?: DataObject }> {
  const object = await model.kube.find<DataObject>(reference(CONFIG_MAP, COUNTER, model.name), signal);
  const next = Number(object?.data?.next);
  return { next: Number.isSafeInteger(next) && next > 0 ? next : 0, object };
}

/** Raises the counter past `id`. */
function reserveId(model: ModelNamespace, id: number, signal: AbortSignal): Promise<void> {
  return retryOnConflict(async () => {
    const { next, object } = await readCounter(model, signal);
    if (next > id) return;
    const labels = { ...MADE_BY, [RELATION_LABEL]: 'counter' };
    const metadata = object?.metadata ?? { name: COUNTER, namespace: model.name, labels };
    const counter: DataObject = { ...CONFIG_MAP, metadata, data: { next: String(id + 1) } };
    await (object ? model.kube.replace(counter, signal) : model.kube.create(counter, signal));
  });
}

/** The live relation that matches `pairing`, if any. Throws if a limit or a dying relation blocks a new one. */
export function checkRoom(
  pairing: Pairing,
  sides: readonly Relatable[],
  existing: readonly RelationRecord[],
): RelationRecord | undefined {
  const alive = existing.filter(({ life }) => life === 'alive');
  const same = alive.find((relation) => isSamePairing(relation, pairing));
  if (same || isPeer(pairing)) return same;
  if (existing.some((relation) => isSamePairing(relation, pairing))) {
    const text = relationText(pairing);
    throw new InputError('relation-dying', `The last relation \`${text}\` is still being removed.`, {
      remedy: `\`slipway app unrelate ${text}\` waits for that, and with --force it does not wait for the units.`,
    });
  }
  checkLimits(pairing, sides, alive);
  return undefined;
}

/** Changes nothing if the relation exists already. */
export async function createRelation(
  model: ModelNamespace,
  pairing: Pairing,
  signal: AbortSignal,
): Promise<RelationRecord> {
  const query = { namespace: model.name, type: 'application' } as const;
  const sides = isPeer(pairing) ? [] : (await listRecords(model.kube, query, signal)).map(relatable);
  for (;;) {
    // The counter is read first. Two concurrent callers then see each other's record, or pick one id and one retries.
    const { next } = await readCounter(model, signal);
    const { relations } = await listRelations(placeOf(model), signal);
    const found = checkRoom(pairing, sides, relations);
    if (found) return found;
    const id = Math.max(next, ...relations.map((relation) => relation.id + 1));
    const record: RelationRecord = { ...pairing, format: RECORD_FORMAT, id, life: 'alive' };
    if (!(await model.kube.createIfAbsent(relationObject(model.name, record), signal))) continue;
    await reserveId(model, id, signal);
    return record;
  }
}

/** Marks the relation as dying, so that its units leave. The last to leave deletes it; with `force`, this call does. */
export async function endRelation(
  model: ModelNamespace,
  relation: RelationRecord,
  signal: AbortSignal,
  force = false,
): Promise<void> {
  await reserveId(model, relation.id, signal);
  const dying = relationObject(model.name, { ...relation, life: 'dying' });
  await model.kube.patch(dying, { data: dying.data }, '', signal).catch(ignoreStatus(404));
  await finishRelation(placeOf(model), relation.id, signal, force);
}
