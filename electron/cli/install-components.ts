import { cacheFolder } from '../components/cache.ts';
import { costOf } from '../components/costs.ts';
import type { ComponentStatus } from '../components/index.ts';
import { withProgress } from './progress.ts';

/** Says on standard error what it will cost, and then how far each one is. */
export async function installWithProgress(wanted: readonly ComponentStatus[], signal: AbortSignal): Promise<void> {
  if (wanted.length === 0) return;
  const { installComponent } = await import('../components/install/index.ts');
  console.error(describePlan(wanted));
  for (const [index, { name, version }] of wanted.entries()) {
    const title = `[${index + 1}/${wanted.length}] ${name} ${version}`;
    await withProgress(title, signal, (job) => installComponent(name, job));
  }
}

function describePlan(wanted: readonly ComponentStatus[]): string {
  const { seconds, megabytes, goCacheMegabytes } = costOf(wanted.map(({ name }) => name));
  const names = wanted.map(({ name, state }) => (state === 'damaged' ? `${name} (damaged)` : name));
  return [
    `Installing ${names.join(', ')}.`,
    `  Time: about ${Math.ceil(seconds / 60)} min on two cores, once. Ctrl-C is safe; the next try carries on.`,
    `  Disk: ${megabytes} MB in ${cacheFolder()}. Delete that folder to remove them.`,
    ...(goCacheMegabytes > 0
      ? [
          `  Go's own caches grow by up to ${(goCacheMegabytes / 1000).toFixed(1)} GB. \`go clean -cache -modcache\` frees that afterwards.`,
        ]
      : []),
  ].join('\n');
}
