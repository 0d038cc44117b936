import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ADDON_SOURCES, type AddonModule } from '../addon-sources.ts';
import { GO_MODULES } from '../go-modules.ts';
import { openGoWorkspace } from '../install/go.ts';
import type { Workshop } from '../install/job.ts';

/** Needs each provider's sources but none of its dependencies, so a template can be shown before any build. */
export async function copyAddons(workshop: Workshop): Promise<void> {
  for (const name of Object.keys(ADDON_SOURCES) as AddonModule[]) {
    const module = GO_MODULES[name];
    workshop.report({ activity: `taking them from ${module.upstream}` });
    const sources = await (await openGoWorkspace(module, workshop)).sourcesOf(module.upstream);
    for (const path of ADDON_SOURCES[name]) {
      const copy = join(workshop.output, name, path);
      await mkdir(dirname(copy), { recursive: true });
      await writeFile(copy, await readFile(join(sources, path)));
    }
  }
}
