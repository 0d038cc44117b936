import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { PACKAGE_RESOURCES } from '../../paths/installation.ts';
import { componentFolder, inspectComponent, notInPackage } from '../index.ts';
import { isRelease, pinOf, type ComponentName } from '../pins.ts';
import { writeReceipt } from '../receipt.ts';
import type { Job, BuildContext } from './job.ts';
import type { Recipe } from '../recipes/index.ts';
import { fillCacheEntry } from './staging.ts';

/** Installs a component that is missing, or replaces one that is damaged. `fill` stands in for its recipe. */
export function installComponent(name: ComponentName, job: Job, fill?: Recipe): Promise<void> {
  return fillCacheEntry(
    {
      folder: componentFolder(name),
      isReady: async () => (await inspectComponent(name)).state === 'ready',
      make: (context) => make(name, fill, context),
    },
    job,
  );
}

async function recipeFor(name: ComponentName): Promise<Recipe> {
  if (isRelease(name)) return (await import('../recipes/kubernetes.ts')).releaseRecipe(name);
  if (PACKAGE_RESOURCES) throw notInPackage([name]);
  return (await import('../recipes/index.ts')).RECIPES[name];
}

async function make(name: ComponentName, fill: Recipe | undefined, context: BuildContext): Promise<void> {
  const { files, madeFrom } = pinOf(name);
  const recipe = fill ?? (await recipeFor(name));
  if (madeFrom && !fill) await installComponent(madeFrom, context);
  await recipe(context);
  for (const file of files) if (file.startsWith('bin/')) await chmod(join(context.output, file), 0o755);
  await writeReceipt(context.output, files, context.signal);
}
