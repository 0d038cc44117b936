import { mkdir, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { withProgress } from '../../electron/cli/progress.ts';
import { componentFolder } from '../../electron/engine/components/index.ts';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import { PACKED_FOLDER } from '../../electron/engine/components/packed.ts';
import { exampleLibraries } from '../../electron/engine/models/charms/examples.ts';
import { removeWhole } from '../../shared/node/storage/files.ts';
import { makeScratch } from '../../shared/node/storage/scratch.ts';
import { buildApp } from './app-folder.ts';
import { makeDebianPackage } from './debian.ts';
import { writeLicences } from './licences/index.ts';
import { DEBIAN_FILE, TARBALL_FILE } from './names.ts';
import type { PackageOptions } from './options.ts';
import { packEntries } from './pack-entries.ts';

/** electron-builder would download tools for these formats, so they are made here from the unpacked app. */
const OWN_FORMATS = ['tar.gz', 'deb'];

async function makeTarball(app: string, file: string, signal: AbortSignal): Promise<void> {
  const anonymous = ['--owner=0', '--group=0', '--numeric-owner', '--mode=u=rwX,go=rX', '--sort=name'];
  const args = ['-czf', file, ...anonymous, '-C', app, String.raw`--transform=s/^\./slipway/S`, '.'];
  await runCommand('tar', args, { signal, remedy: 'Check that GNU tar is installed and that the disk has room.' });
}

/** Resolves to the packages' paths. They enter `into` only once all are whole. */
export async function makePackages(options: PackageOptions, into: string, signal: AbortSignal): Promise<string[]> {
  const { components, formats } = options;
  await mkdir(into, { recursive: true });
  const scratch = await makeScratch(into, '.making-');
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(() => removeWhole(scratch));
  const resources = join(scratch, 'resources');
  const output = join(scratch, 'output');
  const entries = [...components.map(componentFolder), ...(await exampleLibraries(signal))];
  await packEntries(entries, join(resources, PACKED_FOLDER), signal);
  await writeLicences(components, join(resources, 'licences'), signal);

  const theirs = formats.filter((format) => !OWN_FORMATS.includes(format));
  const app = await buildApp(resources, theirs, output);
  await withProgress('Packages', signal, async (job) => {
    job.report({ activity: 'compressing' });
    await Promise.all([
      formats.includes('tar.gz') && makeTarball(app, join(output, TARBALL_FILE), signal),
      formats.includes('deb') && makeDebianPackage(app, join(scratch, 'deb'), join(output, DEBIAN_FILE), signal),
    ]);
  });

  const made = (await readdir(output)).filter((name) => name.startsWith('slipway'));
  for (const name of made) await rename(join(output, name), join(into, name));
  return made.map((name) => join(into, name));
}
