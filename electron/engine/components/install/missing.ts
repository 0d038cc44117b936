import { existsSync } from 'node:fs';
import { componentFolder, type ComponentName } from '../index.ts';
import { packedEntry } from '../packed.ts';
import { pinOf } from '../pins.ts';
import { describeProgress, type Progress } from './job.ts';

const REPORT_INTERVAL_MS = 2000;

/** The components that would have to be built. No hash is checked here: each file is verified when it is used. */
export function missingComponents(names: readonly ComponentName[]): ComponentName[] {
  return names.filter((name) => !existsSync(componentFolder(name)) && !packedEntry(componentFolder(name)));
}

/** Builds what a run needs and the cache lacks, and reports progress. */
export async function installMissing(
  names: readonly ComponentName[],
  { signal, waitingFor }: { signal: AbortSignal; waitingFor: (what: string) => void },
): Promise<void> {
  const missing = missingComponents(names);
  if (missing.length === 0) return;
  const { installComponent } = await import('./index.ts');
  for (const [index, name] of missing.entries()) {
    let last = { activity: '', at: 0 };
    const report = (progress: Progress): void => {
      if (progress.activity === last.activity && Date.now() - last.at < REPORT_INTERVAL_MS) return;
      last = { activity: progress.activity, at: Date.now() };
      waitingFor(
        `${name} ${pinOf(name).version} to be built (${index + 1} of ${missing.length}): ${describeProgress(progress)}`,
      );
    };
    await installComponent(name, { signal, report });
  }
}
