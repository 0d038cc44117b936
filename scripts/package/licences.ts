// The licences of what a package holds. Electron brings its own and Chromium's.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withProgress } from '../../electron/cli/progress.ts';
import { cacheEntry } from '../../electron/components/cache.ts';
import { GO_MODULES, type GoModule } from '../../electron/components/go-modules.ts';
import { componentFolder } from '../../electron/components/index.ts';
import { openGoWorkspace } from '../../electron/components/install/go.ts';
import type { Workshop } from '../../electron/components/install/job.ts';
import { licencesIn, linkedLicences } from '../../electron/components/install/licences.ts';
import { fillCacheEntry } from '../../electron/components/install/staging.ts';
import { type ComponentName, PINS } from '../../electron/components/pins.ts';
import { CHECKOUT } from '../bootstrap/checkout.js';

const TEXT = 'licences.txt';

interface LockedPackage {
  version: string;
  license?: string;
  dev?: boolean;
}

const sections = (licences: Iterable<[string, string]>): string =>
  Array.from(licences, ([title, text]) => `==== ${title}\n\n${text.trim()}\n`).join('\n');

async function npmLicences(): Promise<string> {
  const lock = await readFile(join(CHECKOUT, 'package-lock.json'), 'utf8');
  const { packages } = JSON.parse(lock) as { packages: Record<string, LockedPackage> };
  const licences = new Map<string, string>();
  for (const [path, { version, license, dev }] of Object.entries(packages)) {
    if (!path || dev || !existsSync(join(CHECKOUT, path))) continue;
    const title = `${path.split('node_modules/').at(-1)}@${version}${license ? ` (${license})` : ''}`;
    licences.set(title, await licencesIn(join(CHECKOUT, path)));
  }
  return sections(licences);
}

async function writeGoLicences(module: GoModule, workshop: Workshop): Promise<void> {
  workshop.report({ activity: 'reading licences' });
  const workspace = await openGoWorkspace(module, workshop);
  const licences = await linkedLicences(workspace);
  licences.set('Go', await licencesIn((await workspace.go(['env', 'GOROOT'])).trim()));
  await mkdir(workshop.output);
  await writeFile(join(workshop.output, TEXT), sections(licences));
}

/** Kept in the cache, so that the next package needs neither Go nor the sources. */
async function goLicences(module: GoModule, signal: AbortSignal): Promise<string> {
  const folder = cacheEntry('tools', 'licences', module.name, module.digest.slice(0, 10));
  const entry = { folder, isReady: (): boolean => existsSync(folder), make: writeGoLicences.bind(undefined, module) };
  await withProgress(module.name, signal, (job) => fillCacheEntry(entry, job));
  return join(folder, TEXT);
}

export async function writeLicences(names: readonly ComponentName[], into: string, signal: AbortSignal): Promise<void> {
  await mkdir(into, { recursive: true });
  await copyFile(join(CHECKOUT, 'LICENSE'), join(into, 'slipway.txt'));
  await copyFile(join(CHECKOUT, 'assets/package/other-programs.txt'), join(into, 'other-programs.txt'));
  await writeFile(join(into, 'npm-packages.txt'), await npmLicences());
  if (names.includes('pebble')) await copyFile(join(componentFolder('pebble'), 'COPYING'), join(into, 'pebble.txt'));
  for (const module of Object.values(GO_MODULES)) {
    if (names.some((name) => PINS[name].source.startsWith(module.digest)))
      await copyFile(await goLicences(module, signal), join(into, `go-${module.name}.txt`));
  }
}
