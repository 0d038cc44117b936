// What a unit remembers of its relations, and what its hooks do to them.
import * as z from 'zod/mini';
import type { ApplicationRecord, UnitStatusRecord } from '../../shared/common/models/records.ts';
import type { ModelRelations } from '../../shared/common/models/relations.ts';

const Named = z.object({
  id: z.int(),
  endpoint: z.string(),
  /** The application at the other end, or the unit's own for a peer relation. */
  remote: z.string(),
});

/** A relation as the charm has been told of it, from `relation-created` to `relation-broken`. */
export const Membership = z.extend(Named, {
  /** By unit: its bag's `entered`, and the version last told, which is 0 until its first `relation-changed`. */
  members: z.record(z.string(), z.object({ entered: z.number(), version: z.number() })),
  /** The version of the remote application's data that was last told. */
  version: z.number(),
  /** The pod's address when the unit's data was last given one, and the address that was written. */
  address: z.object({ pod: z.string(), ingress: z.string() }),
});
export type Membership = z.infer<typeof Membership>;

export const RelationEvent = z.extend(Named, {
  kind: z.enum(['created', 'joined', 'changed', 'departed', 'broken']),
  /** The remote unit that the event is about. */
  unit: z.optional(z.string()),
  entered: z.optional(z.number()),
  departing: z.optional(z.string()),
});
export type RelationEvent = z.infer<typeof RelationEvent>;

export const BagChange = z.object({
  relation: z.int(),
  owner: z.string(),
  writer: z.string(),
  /** Later than the version that the writer read. */
  stamp: z.number(),
  /** The unit enters the relation with this change, and inherits nothing from an earlier unit with its number. */
  enters: z.boolean(),
  /** An empty value means none. */
  keys: z.array(z.object({ key: z.string(), before: z.string(), value: z.string() })),
});
export type BagChange = z.infer<typeof BagChange>;

/** Changes are idempotent. */
export const RelationChange = z.union([BagChange, z.object({ leave: z.int(), unit: z.string() })]);
export type RelationChange = z.infer<typeof RelationChange>;

export interface Goals {
  applications: ApplicationRecord[];
  units: UnitStatusRecord[];
}

export interface RelationStore {
  /** Reads the watch's cache, which may be a moment behind but never goes back. */
  lastSeen: () => ModelRelations;
  read: (ids: readonly number[], signal: AbortSignal) => Promise<ModelRelations>;
  apply: (change: RelationChange, signal: AbortSignal) => Promise<void>;
  /** The records of the whole model. */
  goals: (signal: AbortSignal) => Promise<Goals>;
}

/** `db:3` */
export const relationId = ({ endpoint, id }: Pick<Membership, 'endpoint' | 'id'>): string => `${endpoint}:${id}`;

/** Takes `3` and `db:3`. */
export function findMembership(memberships: readonly Membership[], text: string): Membership | undefined {
  const number = /(?:^|:)(\d+)$/.exec(text)?.[1];
  return memberships.find(({ id }) => id === Number(number));
}
