// All that a unit must remember. It is saved in one step, and that step is a hook's commit.
import * as z from 'zod/mini';
import { TaskRecord } from '../../shared/common/models/records.ts';
import { Membership, RelationChange } from '../relations/relation.ts';
import { SecretChange } from '../secrets/secret.ts';
import { Hook } from './hook.ts';

/** The spec as the charm gave it, so that a newer agent can read it its own way. */
export const PodSpecText = z.object({ spec: z.string(), resources: z.optional(z.string()) });
export type PodSpecText = z.infer<typeof PodSpecText>;

/** `stamp` goes up with each spec, so that a commit that is replayed late cannot undo a later one. */
export const StampedPodSpec = z.extend(PodSpecText, { stamp: z.number() });
export type StampedPodSpec = z.infer<typeof StampedPodSpec>;

/** What a unit knows of a secret that it reads but does not own. */
export const Consumed = z.object({ label: z.string(), seen: z.int() });
export type Consumed = z.infer<typeof Consumed>;

/** The part that hook commands change. */
export const CharmData = z.object({
  /** From `state-set`. Pairs, since any text may be a key. */
  values: z.array(z.tuple([z.string(), z.string()])),
  /** No endpoints means all of them. */
  ports: z.array(z.object({ range: z.string(), endpoints: z.array(z.string()) })),
  payloads: z.array(
    z.object({ class: z.string(), id: z.string(), type: z.string(), status: z.string(), labels: z.array(z.string()) }),
  ),
  consumed: z.record(z.string(), Consumed),
  relations: z._default(z.array(Membership), []),
  /** Set once the charm has asked for its address, and so cares when that changes. */
  knownAddress: z.optional(z.string()),
});
export type CharmData = z.infer<typeof CharmData>;

/** The part of a commit that lives in other objects. It stays in the state until they all have it. */
export const Effects = z.object({
  podSpec: z.optional(StampedPodSpec),
  secrets: z.array(SecretChange),
  relations: z.optional(z.array(RelationChange)),
  task: z.optional(TaskRecord),
});
export type Effects = z.infer<typeof Effects>;

export const ToldOfPebble = z.object({
  bootId: z.string(),
  /** The `at` of the last notice. */
  noticedUntil: z.string(),
  failedChecks: z.array(z.string()),
});
export type ToldOfPebble = z.infer<typeof ToldOfPebble>;

export const UnitState = z.object({
  phase: z.enum(['new', 'installed', 'started', 'stopped', 'removed']),
  /** What the charm was last told. */
  role: z.enum(['untold', 'leader', 'follower']),
  /** What `install` or `upgrade-charm` last ran for. */
  charmVersion: z.string(),
  /** What `config-changed` last ran for. */
  configHash: z.string(),
  /** A storage's name for its first instance, and `name/index` for others. */
  attachedStorage: z.array(z.string()),
  /** In a sidecar pod: which one, and what the charm was told of each container's Pebble. */
  pod: z.optional(z.object({ id: z.string(), told: z.record(z.string(), ToldOfPebble) })),
  /** Saved before a hook runs and cleared by its commit, so a hook that is left here has failed or was killed. */
  attempt: z.optional(z.object({ hook: Hook, charmVersion: z.string(), count: z.int() })),
  /** The last resolution that was acted on. */
  resolutionId: z.string(),
  data: CharmData,
  /** The file in which `ops` keeps stored state and deferred events, as base64. */
  opsState: z.optional(z.string()),
  effects: z.optional(Effects),
});
export type UnitState = z.infer<typeof UnitState>;

export function newUnitState(resolutionId: string): UnitState {
  return {
    phase: 'new',
    role: 'untold',
    charmVersion: '',
    configHash: '',
    attachedStorage: [],
    resolutionId,
    data: { values: [], ports: [], payloads: [], consumed: {}, relations: [] },
  };
}
