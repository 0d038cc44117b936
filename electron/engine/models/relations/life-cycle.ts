// What deploying, refreshing and removing an application do to its relations.
import type { CharmInfo } from '../../../../shared/common/models/charm.ts';
import {
  checkRelationsFit,
  isSamePairing,
  type Pairing,
  peerPairings,
} from '../../../../shared/common/models/endpoints.ts';
import { applicationOf } from '../../../../shared/common/models/names.ts';
import {
  isPeer,
  isUnit,
  type ModelRelations,
  type RelationRecord,
  relationsOf,
} from '../../../../shared/common/models/relations.ts';
import { leaveRelation, listRelations, watchRelations } from '../../../../shared/node/juju/relations.ts';
import { watchUntil } from '../../../../shared/node/async/wait.ts';
import type { StepContext } from '../../runs/run.ts';
import type { ModelNamespace } from '../volumes/read.ts';
import { createRelation, endRelation, placeOf } from './records.ts';

/** One application's trouble must not hold up the removal of another for long. */
const OTHER_END_GRACE_MS = 30_000;

async function relationsWith(
  model: ModelNamespace,
  application: string,
  signal: AbortSignal,
): Promise<RelationRecord[]> {
  return relationsOf((await listRelations(placeOf(model), signal)).relations, application);
}

/** Gives an application the peer relations that its charm has, and no others. */
export async function syncPeerRelations(
  model: ModelNamespace,
  application: string,
  info: CharmInfo,
  signal: AbortSignal,
): Promise<void> {
  const wanted = peerPairings({ application, endpoints: info.relations });
  const isWanted = (relation: Pairing): boolean =>
    wanted.some((pairing) => isSamePairing(pairing, relation) && pairing.interface === relation.interface);
  for (const relation of await relationsWith(model, application, signal))
    if (isPeer(relation) && !isWanted(relation)) await endRelation(model, relation, signal);
  for (const pairing of wanted) await createRelation(model, pairing, signal);
}

/** Throws if the new charm has no place for a relation that the application is in. */
export async function checkRefreshFits(
  model: ModelNamespace,
  application: string,
  info: CharmInfo,
  signal: AbortSignal,
): Promise<void> {
  const alive = (await relationsWith(model, application, signal)).filter(({ life }) => life === 'alive');
  checkRelationsFit({ application, endpoints: info.relations }, alive);
}

export async function endRelationsOf(model: ModelNamespace, application: string, signal: AbortSignal): Promise<void> {
  for (const relation of await relationsWith(model, application, signal)) await endRelation(model, relation, signal);
}

function unitsIn({ relations, bags }: ModelRelations, application: string): { relation: number; owner: string }[] {
  const ids = relationsOf(relations, application).map(({ id }) => id);
  return bags.filter(({ relation, owner, left }) => ids.includes(relation) && isUnit(owner) && !left);
}

/** Lets the units at the other ends run their last hooks while the application's data is still there. */
export async function awaitRelationsEnded(
  model: ModelNamespace,
  application: string,
  context: StepContext,
): Promise<void> {
  const grace = AbortSignal.timeout(OTHER_END_GRACE_MS);
  let late: string | undefined;
  const haveLeft = (relations: ModelRelations): boolean => {
    late = unitsIn(relations, application).find(({ owner }) => applicationOf(owner) !== application)?.owner;
    if (late) context.waitingFor(`${late} to leave its relation`);
    return !late;
  };
  try {
    await watchUntil<ModelRelations, true>(
      (listener, signal) => watchRelations(placeOf(model), listener, signal),
      haveLeft,
      AbortSignal.any([context.signal, grace]),
    );
  } catch (error) {
    if (context.signal.aborted || !grace.aborted) throw error;
    if (late) context.note(`${late} has not yet left its relation with "${application}", which goes when it has.`);
  }
}

/** Call once the application's pods are gone. Takes out the units that did not get to leave. */
export async function dropRelationsOf(model: ModelNamespace, application: string, signal: AbortSignal): Promise<void> {
  await endRelationsOf(model, application, signal);
  const place = placeOf(model);
  for (const bag of unitsIn(await listRelations(place, signal), application))
    if (applicationOf(bag.owner) === application) await leaveRelation(place, bag, signal);
}
