import { cacheFolder } from '../engine/components/cache.ts';
import { costOf } from '../engine/components/costs.ts';
import type { ComponentStatus } from '../engine/components/index.ts';
import { type ComponentName, pinOf } from '../engine/components/pins.ts';
import { PACKAGE_RESOURCES } from '../engine/paths/installation.ts';
import { type Screen, withProgress } from './progress.ts';

/** Says on standard error what it will cost, and then how far each one is. */
export async function installWithProgress(wanted: readonly ComponentStatus[], signal: AbortSignal): Promise<void> {
  if (wanted.length === 0) return;
  const { installComponent } = await import('../engine/components/install/index.ts');
  if (!PACKAGE_RESOURCES) console.error(describePlan(wanted));
  const failure = new AbortController();
  const stop = AbortSignal.any([signal, failure.signal]);
  let begun = 0;
  async function installAll(queue: readonly ComponentStatus[], screen: Screen): Promise<void> {
    for (const { name, version } of queue) {
      const title = `[${++begun}/${wanted.length}] ${name} ${version}`;
      await withProgress(title, stop, (job) => installComponent(name, job), screen);
    }
  }
  const stopOthers = (error: unknown): void => failure.abort(error);

  // The others fill the core that a download or a link leaves idle.
  const long = wanted.filter(({ name }) => sharesLibraries(name));
  const others = wanted.filter((one) => !long.includes(one));
  let isBehind = true;
  const first = installAll(long, process.stderr).finally(() => (isBehind = false));
  const second = installAll(
    others,
    behindAnother(() => isBehind),
  );
  await Promise.all([first.catch(stopOthers), second.catch(stopOthers)]);
  failure.signal.throwIfAborted();
}

/** Each of these components compiles much that the next one reuses, so two at once would do it twice. */
function sharesLibraries(name: ComponentName): boolean {
  return name === 'cluster-api' || name === 'images' || pinOf(name).later !== undefined;
}

/** A terminal has one changing line. While other work holds it, this shows only finished lines. */
function behindAnother(isBehind: () => boolean): Screen {
  const { isTTY, columns } = process.stderr;
  return { isTTY, columns, write: (text) => (isBehind() && !text.endsWith('\n')) || process.stderr.write(text) };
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
