// Earlier releases, built from this repository's history, so that the tests can open what those really stored.
import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { withProgress } from '../../electron/cli/progress.ts';
import { cacheEntry, cacheFolder } from '../../electron/engine/components/cache.ts';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import type { BuildContext } from '../../electron/engine/components/install/job.ts';
import { fillCacheEntry } from '../../electron/engine/components/install/staging.ts';
import { CHECKOUT, toolEnvironment } from '../bootstrap/checkout.js';
import { interruptibly } from '../setup/interruption.ts';

/** The commit of each release, oldest first. None is ever taken out. */
export const RELEASES = ['78f2ab6'];

const REMEDY = 'The tests need the history of the repository. In a shallow clone, run `git fetch --unshallow`.';
/** Its own set-up, since its pins may differ from today's and the tests have no network. */
const SET_UP = `const { setUp } = await import('./scripts/setup/index.ts');
await setUp({ required: [], fixtures: true, more: ['kubeadm-bootstrap', 'kubeadm-control-plane', 'vsphere'] });`;

export const releaseFolder = (commit: string): string => cacheEntry('tools', 'release', commit);

async function build(commit: string, { scratch, output, signal, report }: BuildContext): Promise<void> {
  const env = { ...toolEnvironment(), SLIPWAY_CACHE: cacheFolder() };
  const run = (program: string, ...args: string[]): Promise<string> =>
    runCommand(program, args, { cwd: scratch, env, signal, remedy: REMEDY });
  await run('git', '-C', CHECKOUT, 'archive', `--output=${join(scratch, 'source.tar')}`, commit);
  await run('tar', '-xf', 'source.tar');
  report({ activity: 'building' });
  await run(process.execPath, 'scripts/run.js', 'build', 'cli', 'local', 'agent');
  report({ activity: 'setting up' });
  await run(process.execPath, '--input-type=module', '--eval', SET_UP);
  await mkdir(output);
  for (const part of ['dist', 'assets', 'package.json']) await rename(join(scratch, part), join(output, part));
}

export function setUpReleases(): Promise<void> {
  return interruptibly(async (signal) => {
    for (const commit of RELEASES) {
      const folder = releaseFolder(commit);
      const entry = {
        folder,
        isReady: () => existsSync(folder),
        make: (context: BuildContext) => build(commit, context),
      };
      if (!entry.isReady()) await withProgress(`Slipway ${commit}`, signal, (job) => fillCacheEntry(entry, job));
    }
  });
}
