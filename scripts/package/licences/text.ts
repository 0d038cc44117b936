import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withProgress } from '../../../electron/cli/progress.ts';
import { cacheEntry } from '../../../electron/engine/components/cache.ts';
import type { BuildContext } from '../../../electron/engine/components/install/job.ts';
import { fillCacheEntry } from '../../../electron/engine/components/install/staging.ts';

const FILE = 'licences.txt';

/** Each text, by the name and version of what it covers. */
export type Licences = Map<string, string>;

export function sections(licences: Licences): string {
  return Array.from(licences, ([title, text]) => `==== ${title}\n\n${text.trim()}\n`).join('\n');
}

export async function joinFiles(paths: readonly string[]): Promise<string> {
  return (await Promise.all(paths.map((path) => readFile(path, 'utf8')))).join('\n');
}

/** Gathers licences once for each `digest` and caches the text, so that the next package needs no sources. */
export async function cachedSections(
  name: string,
  digest: string,
  gather: (context: BuildContext) => Promise<Licences>,
  signal: AbortSignal,
): Promise<string> {
  const folder = cacheEntry('tools', 'licences', name, digest.slice(0, 10));
  async function make(context: BuildContext): Promise<void> {
    context.report({ activity: 'reading licences' });
    const licences = await gather(context);
    await mkdir(context.output);
    await writeFile(join(context.output, FILE), sections(licences));
  }
  await withProgress(name, signal, (job) => fillCacheEntry({ folder, make }, job));
  return readFile(join(folder, FILE), 'utf8');
}
