// Installs a source tree's requirements.txt for the base image's Python, once for each list.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../shared/errors.ts';
import { BASE_PYTHON } from '../../../shared/models/agent-image.ts';
import { cacheEntry } from '../../components/cache.ts';
import { sha256 } from '../../components/hash.ts';
import { findProgram, runCommand } from '../../components/install/command.ts';
import { condaCreate, hasMicromamba } from '../../components/install/conda.ts';
import type { Workshop } from '../../components/install/job.ts';
import { fillCacheEntry } from '../../components/install/staging.ts';

const REMEDY =
  'Check that `python3 -m pip` works and can reach its index, and that every requirement has a wheel. Or deploy a .charm file, which holds its libraries.';

/** The machine's own, or one from conda-forge for this once. */
async function pythonWithPip(workshop: Workshop): Promise<string> {
  const { scratch, signal } = workshop;
  const own = findProgram('python3');
  if (own && (await runCommand(own, ['-m', 'pip', '--version'], { signal, remedy: REMEDY }).catch(() => '')))
    return own;
  signal.throwIfAborted();
  if (!hasMicromamba())
    throw new SlipwayError('pip-missing', "A charm's source needs pip for its libraries, and this machine has none.", {
      remedy: 'Install it (`sudo apt-get install python3-pip`), or deploy a .charm file, which holds its libraries.',
    });
  await condaCreate(join(scratch, 'python'), [`python=${BASE_PYTHON}`, 'pip'], workshop);
  return join(scratch, 'python', 'bin', 'python3');
}

async function install(requirements: string, workshop: Workshop): Promise<void> {
  const { output, scratch, signal } = workshop;
  const python = await pythonWithPip(workshop);
  const list = join(scratch, 'requirements.txt');
  await writeFile(list, requirements);
  await mkdir(output);
  const cpu = process.arch === 'arm64' ? 'aarch64' : 'x86_64';
  // Wheels only, so that none of the charm's code runs on this machine.
  const wheels = ['--only-binary=:all:', `--python-version=${BASE_PYTHON}`, `--platform=manylinux2014_${cpu}`];
  const quietly = ['--quiet', '--no-input', '--disable-pip-version-check', '--no-compile'];
  const args = ['-m', 'pip', 'install', ...quietly, ...wheels, `--target=${output}`, `--requirement=${list}`];
  await runCommand(python, args, { signal, remedy: REMEDY, cwd: scratch });
}

/** The folder that holds them, to become the charm's `venv`. */
export async function installLibraries(requirements: string, signal: AbortSignal): Promise<string> {
  const folder = cacheEntry('tools', 'charm-libraries', BASE_PYTHON, sha256(requirements).slice(0, 16));
  await fillCacheEntry(
    { folder, isReady: () => existsSync(folder), make: (workshop) => install(requirements, workshop) },
    { signal, report: () => undefined },
  );
  return folder;
}
