import { resolve } from 'node:path';
import { InputError } from '../../../shared/common/errors.ts';
import { suggestion } from '../../../shared/common/suggestion.ts';
import { inspectComponents, installedReleases } from '../../engine/components/index.ts';
import { missingComponents } from '../../engine/components/install/missing.ts';
import { nodeProblem } from '../../engine/components/node-payload.ts';
import { type ComponentName, isRelease, PRODUCT_COMPONENTS } from '../../engine/components/pins.ts';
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

/** Those of the product, and then the releases of Kubernetes that are a platform's default or among `more`. */
function everything(more: readonly ComponentName[] = []): ComponentName[] {
  const releases = [...[...neededBy().values()].flat(), ...more].filter(isRelease);
  return [...PRODUCT_COMPONENTS, ...new Set(releases.sort())];
}

/** A word is a platform, a component, or `all`. */
function componentsNamed(words: readonly string[]): ComponentName[] {
  const known = new Map<string, readonly ComponentName[]>([
    ...everything().map((name) => [name, [name]] as const),
    ...neededBy(),
    ['all', everything()],
  ]);
  const named = words.flatMap((word) => {
    const version = /^kubernetes-(v\d.*)/.exec(word)?.[1];
    const problem = version && nodeProblem({ version });
    if (problem) throw problem;
    const found = isRelease(word) ? [word] : known.get(word);
    if (found) return found;
    const message = `There is no platform or component ${JSON.stringify(word)}.${suggestion(word, [...known.keys()])}`;
    throw new InputError('unknown-platform', message, {
      remedy: `Name one of: ${[...neededBy().keys(), 'all'].join(', ')}.`,
    });
  });
  return everything(named).filter((name) => named.includes(name));
}

/** In an export, the versions that are installed stand in for a platform's default version. */
async function componentsToExport(words: readonly string[] | undefined): Promise<ComponentName[]> {
  const installed = await installedReleases();
  if (!words) return everything(installed).filter((name) => missingComponents([name]).length === 0);
  const named = componentsNamed(words);
  if (installed.length === 0 || !named.some(isRelease)) return named;
  const chosen = words.filter(isRelease);
  return [...named.filter((name) => !isRelease(name)), ...new Set(chosen.length > 0 ? chosen : installed)];
}

function describeUsers(ids: readonly string[]): string {
  if (ids.length === PLATFORMS.length) return 'every platform';
  const clouds = PLATFORMS.filter(({ account }) => account).map(({ info }) => info.id);
  if (!clouds.every((id) => ids.includes(id))) return ids.join(', ') || 'models';
  return ['every cloud', ...ids.filter((id) => !clouds.includes(id))].join(', ');
}

async function inspectAdded(name: string): Promise<{ name: string; state: 'ready' | 'damaged' }> {
  return { name, state: (await findDamage(providerFolder(name), FILES.manager)) ? 'damaged' : 'ready' };
}

export async function list({ output }: Invocation): Promise<void> {
  const needs = [...neededBy()];
  const uses = (names: ComponentName[], name: ComponentName): boolean =>
    isRelease(name) ? names.some(isRelease) : names.includes(name);
  const components = (await inspectComponents(everything(await installedReleases()))).map((status) => ({
    ...status,
    platforms: needs.filter(([, names]) => uses(names, status.name)).map(([id]) => id),
  }));
  const rows = components.map(({ name, version, state, platforms }) => [
    name,
    version,
    state,
    describeUsers(platforms),
  ]);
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
  const names = await componentsToExport(options.platform);
  const lacking = missingComponents(names);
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
