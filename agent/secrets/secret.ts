// The secrets that charms make with `secret-add`.
import * as z from 'zod/mini';
import { applicationOf } from '../../shared/common/models/names.ts';

export const ROTATE_POLICIES = ['never', 'hourly', 'daily', 'weekly', 'monthly', 'quarterly', 'yearly'] as const;
export type RotatePolicy = (typeof ROTATE_POLICIES)[number];

/** Values are base64. */
export const SecretContent = z.record(z.string(), z.string());
export type SecretContent = z.infer<typeof SecretContent>;

/** The part that only the owner writes. */
export const SecretRecord = z.object({
  id: z.string(),
  /** A unit's name, or the application's. */
  owner: z.string(),
  label: z.string(),
  description: z.string(),
  rotate: z.enum(ROTATE_POLICIES),
  rotateAt: z.optional(z.number()),
  /** The highest number ever given to a revision. */
  lastRevision: z.int(),
  /** Oldest first, and never empty. */
  revisions: z.array(
    z.object({
      revision: z.int(),
      expiresAt: z.optional(z.number()),
      /** When to repeat `secret-expired`. */
      remindAt: z.optional(z.number()),
      /** `secret-remove` has run for this revision. */
      retired: z.boolean(),
    }),
  ),
  /** The other units and applications that may read the secret, for as long as their relation lasts. */
  grants: z._default(z.array(z.object({ relation: z.int(), to: z.string() })), []),
  /** Goes up with each write, so that a commit that is replayed late cannot undo a later one. */
  stamp: z.number(),
});
export type SecretRecord = z.infer<typeof SecretRecord>;

export interface Secret extends SecretRecord {
  /** The revision that each consuming unit tracks. */
  consumers: Record<string, number>;
}

/** Changes are idempotent. */
export const SecretChange = z.union([
  z.object({ write: SecretRecord, newContent: z.optional(SecretContent) }),
  z.object({ remove: z.string() }),
  z.object({ track: z.string(), unit: z.string(), revision: z.optional(z.int()) }),
]);
export type SecretChange = z.infer<typeof SecretChange>;

/** Reads all of a model's secrets, and writes and removes those of one application. */
export interface SecretBackend {
  list: (signal: AbortSignal) => Promise<Secret[]>;
  /** Reads the watch's cache, which may be a moment behind. */
  lastSeen: () => Secret[];
  content: (id: string, revision: number, signal: AbortSignal) => Promise<SecretContent | undefined>;
  apply: (change: SecretChange, signal: AbortSignal) => Promise<void>;
  watch: (onChange: () => void, signal: AbortSignal) => void;
}

/** A unit, as far as its rights go. */
export interface Caller {
  unit: string;
  application: string;
  isLeader: boolean;
  /** The ids of the relations whose grants count. */
  relations: readonly number[];
}

export function isOwner({ owner }: SecretRecord, { unit, application, isLeader }: Omit<Caller, 'relations'>): boolean {
  return owner === unit || (isLeader && owner === application);
}

/** Whether the secret belongs to `unit` or to that unit's application. */
export function isOwnOf({ owner }: SecretRecord, unit: string): boolean {
  return owner === unit || owner === applicationOf(unit);
}

export function mayRead(secret: SecretRecord, { unit, relations }: Pick<Caller, 'unit' | 'relations'>): boolean {
  const isGranted = secret.grants.some(
    ({ relation, to }) => relations.includes(relation) && (to === unit || to === applicationOf(unit)),
  );
  return isGranted || isOwnOf(secret, unit);
}

export function newestOf({ revisions }: SecretRecord): number {
  return revisions.at(-1)?.revision ?? 0;
}

export function secretUri(modelUuid: string, id: string): string {
  return `secret://${modelUuid}/${id}`;
}

/** Takes `secret:<id>`, `secret://<model>/<id>` and a bare id. A secret of another model has no id here. */
export function secretIdOf(modelUuid: string, uri: string): string | undefined {
  const [, model = modelUuid, id] = /^(?:secret:(?:\/\/([\w-]+)\/)?)?([a-z\d]+)$/.exec(uri) ?? [];
  return model === modelUuid ? id : undefined;
}
