import * as z from 'zod/mini';

export const Hook = z.object({
  /** `install`, `data-storage-attached`. */
  name: z.string(),
  secret: z.optional(z.object({ id: z.string(), revision: z.optional(z.int()) })),
  /** The storage's name. */
  storage: z.optional(z.string()),
});
export type Hook = z.infer<typeof Hook>;

export function isSameHook(a: Hook, b: Hook): boolean {
  return a.name === b.name && a.secret?.id === b.secret?.id && a.secret?.revision === b.secret?.revision;
}
