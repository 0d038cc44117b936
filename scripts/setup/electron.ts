import { readFileSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheEntry } from '../../electron/engine/components/cache.ts';
import { condaCreate, condaPackageUrl, hasMicromamba } from '../../electron/engine/components/install/conda.ts';
import { download, type Release } from '../../electron/engine/components/install/download.ts';
import type { Job, BuildContext } from '../../electron/engine/components/install/job.ts';
import { fromFirstSource } from '../../electron/engine/components/install/sources.ts';
import { fillCacheEntry } from '../../electron/engine/components/install/staging.ts';
import { ELECTRON_CARRIER } from '../../electron/engine/components/pins.ts';
import { os, THIS_SYSTEM } from '../../shared/node/os/index.ts';
import { isExecutable } from '../../shared/node/process/programs.ts';
import { SlipwayError } from '../../shared/common/errors.ts';
import { CHECKOUT } from '../bootstrap/checkout.js';

const PROGRAM = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : os.executableName('electron');
const REMEDY = 'Make github.com reachable or set SLIPWAY_DOWNLOAD_MIRROR, then run `npm run setup` again.';

export type ElectronRelease = Release & { version: string };

/** The release that the installed `electron` package names, with the checksum that the package carries. */
export function pinnedElectron(): ElectronRelease {
  const read = (file: string): Record<string, string> =>
    JSON.parse(readFileSync(join(CHECKOUT, 'node_modules/electron', file), 'utf8')) as Record<string, string>;
  const { version = '' } = read('package.json');
  const archive = `electron-v${version}-${THIS_SYSTEM}.zip`;
  const url = `https://github.com/electron/electron/releases/download/v${version}/${archive}`;
  return { version, url, sha256: read('checksums.json')[archive] ?? '' };
}

/** The path of the Electron executable, fetched into the cache when it is not there. */
export async function provideElectron(release: ElectronRelease, job: Job): Promise<string> {
  const folder = cacheEntry('tools', 'electron', release.version);
  const program = join(folder, PROGRAM);
  const make = (context: BuildContext): Promise<void> =>
    fromFirstSource(
      `Electron ${release.version}`,
      [
        () => fromUpstream(release, context),
        os.isLinux && hasMicromamba() && (() => fromCondaForge(release.version, context)),
      ],
      REMEDY,
      context,
    );
  await fillCacheEntry({ folder, isReady: () => isExecutable(program), make }, job);
  return program;
}

async function fromUpstream(release: Release, context: BuildContext): Promise<void> {
  const archive = join(context.scratch, 'electron.zip');
  await download(release, archive, context);
  context.report({ activity: 'unpacking' });
  const { default: extract } = await import('extract-zip');
  await extract(archive, { dir: context.output });
}

/** conda-forge has no Electron of its own, but one of its applications carries a copy. */
async function fromCondaForge(version: string, context: BuildContext): Promise<void> {
  const { output, scratch } = context;
  const carrier = `conda-forge's ${ELECTRON_CARRIER.name} ${ELECTRON_CARRIER.version}`;
  const url = await condaPackageUrl(ELECTRON_CARRIER.name, ELECTRON_CARRIER.version, context);
  if (!url) throw new SlipwayError('download-failed', `${carrier} was not found.`, { remedy: REMEDY });
  const list = join(scratch, 'packages.txt');
  await writeFile(list, `@EXPLICIT\n${url}\n`);
  await condaCreate(join(scratch, 'conda'), ['--file', list], context);
  await rename(join(scratch, 'conda', ELECTRON_CARRIER.folder), output);

  const carried = (await readFile(join(output, 'version'), 'utf8')).trim();
  if (carried !== version) {
    throw new SlipwayError('download-failed', `${carrier} carries Electron ${carried}.`, { remedy: REMEDY });
  }
  for (const path of ELECTRON_CARRIER.unwanted) await rm(join(output, path), { recursive: true, force: true });
  await rename(join(output, ELECTRON_CARRIER.program), join(output, PROGRAM));
}
