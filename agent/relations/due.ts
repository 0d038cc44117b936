// Which relation hooks a unit owes, from what it has been told and what is there now.
import { applicationOf } from '../../shared/common/models/names.ts';
import type { ApplicationRecord } from '../../shared/common/models/records.ts';
import {
  bagsOf,
  compareOwners,
  type DataBag,
  endOf,
  isPeer,
  isUnit,
  type ModelRelations,
  type RelationRecord,
  remoteOf,
} from '../../shared/common/models/relations.ts';
import type { Hook } from '../uniter/hook.ts';
import type { Membership, RelationEvent } from './relation.ts';

export interface Standing {
  unit: string;
  application: ApplicationRecord;
  leaving: boolean;
  memberships: readonly Membership[];
}

type Event = Omit<RelationEvent, 'id' | 'endpoint' | 'remote'>;

function hookOf({ id, endpoint, remote }: Pick<Membership, 'id' | 'endpoint' | 'remote'>, event: Event): Hook {
  return { name: `${endpoint}-relation-${event.kind}`, relation: { id, endpoint, remote, ...event } };
}

function endingEvents({ members }: Membership, departing: string | undefined): Event[] {
  const units = Object.keys(members).sort(compareOwners);
  if (units.length === 0) return [{ kind: 'broken' }];
  return units.map((unit) => ({ kind: 'departed', unit, departing: departing ?? unit }));
}

function livingEvents({ members, version }: Membership, bags: DataBag[]): Event[] {
  const present = new Map(bags.map((bag) => [bag.owner, bag]));
  const departed = Object.entries(members)
    .filter(([unit, { entered }]) => present.get(unit)?.entered !== entered)
    .map(([unit]): Event => ({ kind: 'departed', unit, departing: unit }));
  const joined: Event[] = [];
  const changed: Event[] = [];
  for (const bag of bags) {
    const { owner: unit, entered } = bag;
    const member = members[unit];
    if (!isUnit(unit)) changed.push(...(bag.version > version ? [{ kind: 'changed' } as const] : []));
    else if (!member) joined.push({ kind: 'joined', unit, entered });
    else if (member.entered === entered && member.version > 0 && bag.version > member.version)
      changed.push({ kind: 'changed', unit });
  }
  return [...departed, ...joined, ...changed];
}

function createdHooks(alive: RelationRecord[], { application, memberships }: Standing): Hook[] {
  const { name, charm } = application;
  // Peers first: many charms keep their own state there, and need it to answer any other relation.
  return alive
    .toSorted((a, b) => Number(isPeer(b)) - Number(isPeer(a)))
    .flatMap((relation) => {
      const { id } = relation;
      const endpoint = endOf(relation, name)?.endpoint;
      if (!endpoint || !Object.hasOwn(charm.info.relations, endpoint)) return [];
      if (memberships.some((one) => one.id === id)) return [];
      return hookOf({ id, endpoint, remote: remoteOf(relation, name) }, { kind: 'created' });
    });
}

/** The hooks in the order in which to run them. Hooks that will follow from these are not listed yet. */
export function dueRelationHooks(model: ModelRelations, standing: Standing): Hook[] {
  const { unit, leaving, memberships } = standing;
  const alive = leaving ? [] : model.relations.filter(({ life }) => life === 'alive');
  const promised: Hook[] = [];
  const ending: Hook[] = [];
  const living: Hook[] = [];
  for (const membership of memberships) {
    const { id, remote, members } = membership;
    const hooksOf = (events: Event[]): Hook[] => events.map((event) => hookOf(membership, event));
    const justJoined = Object.keys(members).filter((member) => members[member]?.version === 0);
    promised.push(...hooksOf(justJoined.map((member) => ({ kind: 'changed', unit: member }))));
    if (alive.some((relation) => relation.id === id)) {
      const others = bagsOf(model.bags, id, remote).filter(({ owner }) => owner !== unit);
      living.push(...hooksOf(livingEvents(membership, others)));
    } else {
      // Peers last, since the charm needs them to answer the other relations.
      const hooks = hooksOf(endingEvents(membership, leaving ? unit : undefined));
      if (remote === applicationOf(unit)) ending.push(...hooks);
      else ending.unshift(...hooks);
    }
  }
  // An old relation ends before a new one begins, since their endpoint may take only one.
  return [...promised, ...ending, ...createdHooks(alive, standing), ...living];
}

/** The relations over which a grant of a secret holds for a unit: it lasts until the unit's `relation-broken`. */
export function grantingRelations({ relations }: ModelRelations, memberships: readonly Membership[]): number[] {
  return [...relations.filter(({ life }) => life === 'alive'), ...memberships].map(({ id }) => id);
}
