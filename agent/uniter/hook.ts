import * as z from 'zod/mini';

export const Hook = z.object({
  /** `install`, `data-storage-attached`. */
  name: z.string(),
  secret: z.optional(z.object({ id: z.string(), revision: z.optional(z.int()) })),
  /** The storage's name. */
  storage: z.optional(z.string()),
  /** Which of the storage's instances, unless it is the first. */
  storageIndex: z.optional(z.int()),
  /** With neither a notice nor a check, it is `pebble-ready`. */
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

function identityOf({ name, secret, storageIndex, pebble }: Hook): string {
  return JSON.stringify([name, secret?.id, secret?.revision, storageIndex, pebble?.notice?.id, pebble?.check]);
}

export function isSameHook(a: Hook, b: Hook): boolean {
  return identityOf(a) === identityOf(b);
}
