import { resolve } from 'node:path';
import { InputError } from '../../../shared/common/errors.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import { inspectComponents } from '../../engine/components/index.ts';
import { missingComponents } from '../../engine/components/install/missing.ts';
import { type ComponentName, PRODUCT_COMPONENTS } from '../../engine/components/pins.ts';
import { findDamage } from '../../engine/components/receipt.ts';
import { addedProviders, FILES, providerFolder } from '../../engine/platforms/supplied/store.ts';
import { PLATFORMS } from '../../engine/platforms/index.ts';
import { checkWritable } from '../../../shared/node/storage/user-output.ts';
import { installWithProgress } from '../install-components.ts';
import type { Invocation } from '../invocation.ts';
import { withProgress } from '../progress.ts';
import { table } from '../terminal/table.ts';

const neededBy = (): Map<string, ComponentName[]> =>
  new Map(PLATFORMS.map(({ info, components }) => [info.id, components(info.defaults)]));

/** A word is a platform, a component, or `all`. */
function componentsNamed(words: readonly string[]): ComponentName[] {
  const known = new Map<string, readonly ComponentName[]>([
    ...PRODUCT_COMPONENTS.map((name) => [name, [name]] as const),
    ...neededBy(),
    ['all', PRODUCT_COMPONENTS],
  ]);
  const named = words.flatMap((word) => {
    const found = known.get(word);
    if (found) return found;
    const message = `There is no platform or component ${JSON.stringify(word)}.${suggestion(word, [...known.keys()])}`;
    throw new InputError('unknown-platform', message, {
      remedy: `Name one of: ${[...neededBy().keys(), 'all'].join(', ')}.`,
    });
  });
  return PRODUCT_COMPONENTS.filter((name) => named.includes(name));
}

async function inspectAdded(name: string): Promise<{ name: string; state: 'ready' | 'damaged' }> {
  return { name, state: (await findDamage(providerFolder(name), FILES.manager)) ? 'damaged' : 'ready' };
}

export async function list({ output }: Invocation): Promise<void> {
  const needs = [...neededBy()];
  const components = (await inspectComponents(PRODUCT_COMPONENTS)).map((status) => ({
    ...status,
    platforms: needs.filter(([, names]) => names.includes(status.name)).map(([id]) => id),
  }));
  const users = (platforms: string[]): string => {
    if (platforms.length === needs.length) return 'every platform';
    return platforms.length === needs.length - 1 ? 'every cloud' : platforms.join(', ') || 'models';
  };
  const rows = components.map(({ name, version, state, platforms }) => [name, version, state, users(platforms)]);
  const added = await Promise.all(addedProviders().map(({ name }) => inspectAdded(name)));
  const addedRows = added.map(({ name, state }) => [name, 'added by you', state, name]);
  output.succeed({ components, added }, table(['NAME', 'VERSION', 'STATE', 'FOR'], [...rows, ...addedRows]));
}

export async function install({ output, interrupted }: Invocation, words: string[]): Promise<void> {
  const names = componentsNamed(words);
  const wanted = (await inspectComponents(names)).filter(({ state }) => state !== 'ready');
  await installWithProgress(wanted, interrupted);
  const installed = wanted.map(({ name }) => name);
  output.succeed({ components: names, installed }, `Ready: ${names.join(', ')}.`);
}

export async function exportTo(
  { output, interrupted }: Invocation,
  file: string,
  options: { platform?: string[] },
): Promise<void> {
  const missing = missingComponents(PRODUCT_COMPONENTS);
  const names = options.platform
    ? componentsNamed(options.platform)
    : PRODUCT_COMPONENTS.filter((name) => !missing.includes(name));
  const lacking = names.filter((name) => missing.includes(name));
  if (names.length === 0 || lacking.length > 0) {
    throw new InputError('component-missing', `Not installed: ${lacking.join(', ') || 'anything'}.`, {
      remedy: `Run \`slipway components install ${options.platform?.join(' ') ?? 'PLATFORM'}\` first.`,
    });
  }
  const path = resolve(file);
  await checkWritable(path);
  output.progress(`Packing ${names.join(', ')}.`);
  const { exportComponents } = await import('../../engine/components/transfer/export.ts');
  const sha256 = await exportComponents(names, path, interrupted);
  output.succeed({ file: path, sha256, components: names }, `Wrote ${path}\nSHA-256: ${sha256}`);
}

export async function importFrom({ output, interrupted }: Invocation, file: string): Promise<void> {
  const { importComponents } = await import('../../engine/components/transfer/import.ts');
  const result = await withProgress('Import', interrupted, (job) => importComponents(file, job));
  const parts = {
    Imported: result.imported,
    'Already here': result.present,
    'For another version, so skipped': result.skipped,
  };
  const lines = Object.entries(parts).flatMap(([what, names]) =>
    names.length > 0 ? [`${what}: ${names.join(', ')}.`] : [],
  );
  output.succeed(result, lines.join('\n'));
}
