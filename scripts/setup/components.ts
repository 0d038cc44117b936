import { cacheFolder } from '../../electron/components/cache.ts';
import { COMPONENT_NAMES, inspectComponents, type ComponentStatus } from '../../electron/components/index.ts';
import { findStaticBusybox } from '../../electron/components/install/busybox.ts';
import { hasMicromamba } from '../../electron/components/install/conda.ts';
import { withProgress } from './progress.ts';

const MADE_WITH_BUSYBOX = ['images', 'agent-runtime'];

export async function setUpComponents(signal: AbortSignal): Promise<void> {
  // Without busybox there are no images, which the check of system packages has already warned of.
  const possible = COMPONENT_NAMES.filter((name) => !MADE_WITH_BUSYBOX.includes(name) || findStaticBusybox());
  let wanted = (await inspectComponents(possible)).filter(({ state }) => state !== 'ready');
  if (wanted.some(({ name }) => name === 'agent-runtime') && !hasMicromamba()) {
    console.error('Models need the agent images, which need micromamba. Install it, then run `npm run setup`.');
    wanted = wanted.filter(({ name }) => name !== 'agent-runtime');
  }
  if (wanted.length === 0) return;

  const { installComponent } = await import('../../electron/components/install/index.ts');
  console.error(await describePlan(wanted));
  for (const [index, { name, version }] of wanted.entries()) {
    const title = `[${index + 1}/${wanted.length}] ${name} ${version}`;
    await withProgress(title, signal, (job) => installComponent(name, job));
  }
}

async function describePlan(wanted: readonly ComponentStatus[]): Promise<string> {
  const { RECIPES } = await import('../../electron/components/install/recipes.ts');
  const total = (cost: 'seconds' | 'megabytes' | 'goCacheMegabytes'): number =>
    wanted.reduce((sum, { name }) => sum + RECIPES[name][cost], 0);
  const names = wanted.map(({ name, state }) => (state === 'damaged' ? `${name} (damaged)` : name));
  const goCaches = total('goCacheMegabytes');
  return [
    `Installing ${names.join(', ')}.`,
    `  Time: about ${Math.ceil(total('seconds') / 60)} min on two cores, once. Ctrl-C is safe; the next set-up carries on.`,
    `  Disk: ${total('megabytes')} MB in ${cacheFolder()}. Delete that folder to remove them.`,
    ...(goCaches > 0
      ? [
          `  Go's own caches grow by up to ${(goCaches / 1000).toFixed(1)} GB. \`go clean -cache -modcache\` frees that afterwards.`,
        ]
      : []),
  ].join('\n');
}
