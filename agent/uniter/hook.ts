import * as z from 'zod/mini';
import { RelationEvent } from '../relations/relation.ts';

export const Hook = z.object({
  /** `install`, `data-storage-attached`. */
  name: z.string(),
  secret: z.optional(z.object({ id: z.string(), revision: z.optional(z.int()) })),
  relation: z.optional(RelationEvent),
  /** The storage's name. */
  storage: z.optional(z.string()),
  /** Which of the storage's instances, unless it is the first. */
  storageIndex: z.optional(z.int()),
  /** With neither a notice nor a check, the hook is `pebble-ready`. */
  pebble: z.optional(
    z.object({
      container: z.string(),
      bootId: z.string(),
      notice: z.optional(z.object({ id: z.string(), key: z.string(), at: z.string() })),
      check: z.optional(z.string()),
    }),
  ),
});
export type Hook = z.infer<typeof Hook>;

function identityOf({ name, secret, relation, storageIndex, pebble }: Hook): string {
  const about = [secret?.id, secret?.revision, relation?.id, relation?.unit, storageIndex];
  return JSON.stringify([name, ...about, pebble?.notice?.id, pebble?.check]);
}

export function isSameHook(a: Hook, b: Hook): boolean {
  return identityOf(a) === identityOf(b);
}
