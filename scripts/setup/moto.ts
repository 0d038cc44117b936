// The AWS emulator that the tests run against. Its `server` extra is left out: that brings every service's libraries.
import { existsSync, realpathSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { withProgress } from '../../electron/cli/progress.ts';
import { cacheEntry } from '../../electron/components/cache.ts';
import { sha256 } from '../../electron/components/hash.ts';
import { runCommand } from '../../electron/components/install/command.ts';
import { condaCreate } from '../../electron/components/install/conda.ts';
import type { Workshop } from '../../electron/components/install/job.ts';
import { fillCacheEntry } from '../../electron/components/install/staging.ts';
import { findOnPath } from '../../electron/process/programs.ts';
import { toFailure } from '../../shared/errors.ts';
import { BASE_PYTHON } from '../../shared/models/agent-image.ts';

const VERSION = '5.2.7';
const REQUIREMENTS = [`moto==${VERSION}`, 'flask~=3.1', 'flask-cors~=6.0', 'PyYAML~=6.0'];
const REMEDY = 'Check that `python3 -m pip` can reach its index, then run `npm run setup` again.';
const IS_FIT = 'import pip, sys; assert sys.version_info >= (3, 10)';

/** Wheels suit one Python, so each has its own folder. */
function folder(): string {
  const own = findOnPath('python3');
  return cacheEntry('tools', 'moto', VERSION, sha256([own && realpathSync(own), ...REQUIREMENTS].join()).slice(0, 10));
}

function pythonFor(entry: string): string {
  return [join(entry, 'python/bin/python3')].find(existsSync) ?? 'python3';
}

export function findMoto(): { python: string; packages: string } | undefined {
  const entry = folder();
  return existsSync(entry) ? { python: pythonFor(entry), packages: join(entry, 'packages') } : undefined;
}

export async function setUpMoto(signal: AbortSignal): Promise<void> {
  if (findMoto()) return;
  const entry = { folder: folder(), isReady: () => findMoto() !== undefined, make: install };
  await withProgress('moto', signal, (job) => fillCacheEntry(entry, job)).catch((error: unknown) => {
    signal.throwIfAborted();
    const { message, remedy } = toFailure(error);
    console.error(`AWS cannot be tested without moto. ${message}\n${remedy}`);
  });
}

async function install(workshop: Workshop): Promise<void> {
  const { scratch, output, signal, report } = workshop;
  const python = (...args: string[]): Promise<string> =>
    runCommand(pythonFor(output), args, { cwd: scratch, signal, remedy: REMEDY });
  await mkdir(output);
  await python('-c', IS_FIT).catch(() =>
    condaCreate(join(output, 'python'), [`python=${BASE_PYTHON}`, 'pip'], workshop),
  );
  report({ activity: 'fetching with pip' });
  const quietly = ['--quiet', '--no-input', '--disable-pip-version-check', '--no-compile'];
  await python(
    '-m',
    'pip',
    'install',
    ...quietly,
    '--only-binary=:all:',
    `--target=${join(output, 'packages')}`,
    ...REQUIREMENTS,
  );
}
