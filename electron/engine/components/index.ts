// Finds and verifies installed components. It writes only to unpack what a package holds, and to note a check.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SlipwayError } from '../../../shared/common/errors.ts';
import { namesIn } from '../../../shared/node/storage/files.ts';
import { PACKAGE_RESOURCES } from '../paths/installation.ts';
import { cacheEntry } from './cache.ts';
import { sha256 } from './hash.ts';
import { COMPONENT_NAMES, isRelease, pinOf, type ComponentName, type ReleaseName } from './pins.ts';
import { findDamage } from './receipt.ts';
import { packedEntry } from './packed.ts';
import { isVerified } from './verified.ts';

export { COMPONENT_NAMES, IMAGES, KUBERNETES_VERSION, type ComponentName, type ManagerName } from './pins.ts';

export interface ComponentStatus {
  name: ComponentName;
  version: string;
  /** `packed`: Slipway's package holds the component as an archive, which is unpacked on first use. */
  state: 'ready' | 'packed' | 'missing' | 'damaged';
  folder: string;
}

export function componentFolder(name: ComponentName): string {
  const pin = pinOf(name);
  const title = isRelease(name) ? name : `${name}-${pin.version}`;
  return cacheEntry('components', title, sha256(JSON.stringify(pin)).slice(0, 10));
}

/** The releases of Kubernetes that the cache holds for hosts. */
export async function installedReleases(): Promise<ReleaseName[]> {
  const folders = await namesIn(dirname(componentFolder('kubernetes')));
  const names = new Set(folders.map((folder) => folder.split('-', 2).join('-')).filter(isRelease));
  return [...names].filter((name) => existsSync(componentFolder(name))).sort();
}

export function installCommand(name: ComponentName): string {
  return pinOf(name).later ? `slipway components install ${name}` : 'npm run setup';
}

export function notInPackage(names: readonly ComponentName[]): SlipwayError {
  return new SlipwayError('component-missing', `This package of Slipway was made without ${names.join(', ')}.`, {
    remedy: 'Install a package that has every platform, or bring them with `slipway components import`.',
  });
}

async function unpack(name: ComponentName, signal = new AbortController().signal): Promise<void> {
  const { fillCacheEntry } = await import('./install/staging.ts');
  const isReady = async (): Promise<boolean> => (await inspectComponent(name)).state === 'ready';
  const make = (): Promise<never> => Promise.reject(notInPackage([name]));
  await fillCacheEntry({ folder: componentFolder(name), isReady, make }, { signal, report: () => undefined });
}

/** For a caller that uses a component's folder before calling `componentFile`, which would unpack it. */
export async function unpackIfPacked(name: ComponentName, signal?: AbortSignal): Promise<void> {
  const folder = componentFolder(name);
  if (packedEntry(folder) && !existsSync(folder)) await unpack(name, signal);
}

/** The absolute path of one of a component's files, once its hash has been checked. */
export async function componentFile(name: ComponentName, file: string, signal?: AbortSignal): Promise<string> {
  const { version, files } = pinOf(name);
  if (!files.includes(file)) throw new Error(`The ${name} component has no file ${file}`);
  const folder = componentFolder(name);
  if (packedEntry(folder)) {
    if (await findDamage(folder, file, signal, isVerified)) await unpack(name, signal);
    return join(folder, file);
  }
  if (!existsSync(folder)) {
    if (PACKAGE_RESOURCES && !isRelease(name)) throw notInPackage([name]);
    throw new SlipwayError('component-missing', `${name} ${version} is not installed in ${folder}.`, {
      remedy: `Run \`${installCommand(name)}\` to install it.`,
    });
  }
  const damage = await findDamage(folder, file, signal, isVerified);
  if (damage) {
    throw new SlipwayError('component-damaged', `${name} ${version} in ${folder} is damaged: ${damage}.`, {
      remedy: `Run \`${installCommand(name)}\` to repair it.`,
    });
  }
  return join(folder, file);
}

export function inspectComponents(names: readonly ComponentName[] = COMPONENT_NAMES): Promise<ComponentStatus[]> {
  return Promise.all(names.map(inspectComponent));
}

export async function inspectComponent(name: ComponentName): Promise<ComponentStatus> {
  const { version, files } = pinOf(name);
  const folder = componentFolder(name);
  const packed = packedEntry(folder) && 'packed';
  if (!existsSync(folder)) return { name, version, state: packed ?? 'missing', folder };
  const damage = await Promise.all(files.map((file) => findDamage(folder, file)));
  return { name, version, state: damage.some(Boolean) ? (packed ?? 'damaged') : 'ready', folder };
}
