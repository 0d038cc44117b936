// An export is a ZIP file: this list, and each component's files under its name.
import { basename } from 'node:path';
import * as z from 'zod/mini';
import { componentFolder, type ComponentName } from '../index.ts';

export const CONTENTS_FILE = 'slipway-components.json';
export const CONTENTS_FORMAT = 1;

export const Contents = z.object({
  format: z.literal(CONTENTS_FORMAT),
  system: z.string(),
  components: z.array(z.object({ name: z.string(), build: z.string(), sha256: z.record(z.string(), z.string()) })),
});
export type Contents = z.infer<typeof Contents>;

/** Names the version, the pinned sources and the recipe, so components with the same build are interchangeable. */
export function buildOf(name: ComponentName): string {
  return basename(componentFolder(name));
}
