// The OCI registry that the tests push to. Debian's package is unpacked and not installed, because installing it
// starts a service that listens on every interface.
import { copyFile, mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheEntry } from '../../electron/engine/components/cache.ts';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import type { BuildContext } from '../../electron/engine/components/install/job.ts';
import { fillCacheEntry } from '../../electron/engine/components/install/staging.ts';
import { isRoot } from '../../shared/node/os/index.ts';
import { findOnPath, isExecutable } from '../../shared/node/process/programs.ts';
import { withProgress } from '../../electron/cli/progress.ts';

const NAME = 'docker-registry';
const REMEDY = 'Put the CNCF Distribution registry on PATH as `docker-registry` or `registry`.';

const folder = (): string => cacheEntry('tools', NAME);

export function findTestRegistry(): string | undefined {
  return [join(folder(), NAME)].find(isExecutable) ?? findOnPath(NAME) ?? findOnPath('registry');
}

export async function setUpTestRegistry(signal: AbortSignal): Promise<void> {
  if (findTestRegistry()) return;
  const entry = { folder: folder(), isReady: () => findTestRegistry() !== undefined, make: unpack };
  await withProgress(NAME, signal, (job) => fillCacheEntry(entry, job));
}

async function unpack({ scratch, output, signal, report }: BuildContext): Promise<void> {
  report({ activity: 'fetching with apt' });
  const run = (program: string, ...args: string[]): Promise<string> =>
    runCommand(program, args, { cwd: scratch, signal, remedy: REMEDY });
  await run('apt-get', 'download', NAME).catch(async (error: unknown) => {
    // A fresh machine has no package lists, or stale ones.
    if (!isRoot()) throw error;
    await run('apt-get', 'update', '-qq');
    await run('apt-get', 'download', NAME);
  });
  const [archive = ''] = await readdir(scratch);
  await run('dpkg-deb', '--extract', archive, 'files');
  await mkdir(output);
  await copyFile(join(scratch, 'files/usr/bin', NAME), join(output, NAME));
}
