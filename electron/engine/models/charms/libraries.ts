// Installs a source tree's libraries for its base image's Python, once for each list.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { BASE_PYTHON, type Python } from '../../../../shared/common/models/agent-image.ts';
import { cacheEntry } from '../../components/cache.ts';
import { sha256 } from '../../components/hash.ts';
import { runCommand } from '../../components/install/command.ts';
import { condaCreate, hasMicromamba } from '../../components/install/conda.ts';
import type { BuildContext } from '../../components/install/job.ts';
import { fillCacheEntry } from '../../components/install/staging.ts';
import { GLIBC_MINOR } from '../../components/pins.ts';
import { CPU } from '../../../../shared/node/os/index.ts';
import { findOnPath } from '../../../../shared/node/process/programs.ts';
import type { LibraryList } from './library-list.ts';

const REMEDY =
  'Check that `python3 -m pip` works and can reach its index, and that every requirement has a wheel. Or deploy a .charm file, which holds its libraries.';

/** The machine's own Python if it has pip, or else a temporary one from conda-forge. */
async function pythonWithPip(context: BuildContext): Promise<string> {
  const { scratch, signal } = context;
  const own = findOnPath('python3');
  if (own && (await runCommand(own, ['-m', 'pip', '--version'], { signal, remedy: REMEDY }).catch(() => '')))
    return own;
  signal.throwIfAborted();
  if (!hasMicromamba())
    throw new SlipwayError('pip-missing', "A charm's source needs pip for its libraries, and this machine has none.", {
      remedy: 'Install it (`sudo apt-get install python3-pip`), or deploy a .charm file, which holds its libraries.',
    });
  await condaCreate(join(scratch, 'python'), [`python=${BASE_PYTHON}`, 'pip'], context);
  return join(scratch, 'python', 'bin', 'python3');
}

/**
 * Runs pip with three behaviours patched, since it has no flags for them. pip evaluates markers such as
 * `python_version < "3.11"` for the Python that runs it. It builds a source distribution named by URL, even when
 * told to take only wheels. And it expands `${NAME}` in a requirements file from the user's environment.
 */
const PIP_FOR_CHARMS = `
import json, runpy, sys
from pip._vendor.packaging import markers
environment = {**markers.default_environment(), **json.loads(sys.argv.pop(1))}
markers.default_environment = environment.copy

from pip._internal.req import req_file
from pip._internal.distributions.sdist import SourceDistribution
from pip._internal.exceptions import InstallationError
def refuse(self, *args, **options):
    raise InstallationError(f"{self.req} is not a wheel.")
SourceDistribution.prepare_distribution_metadata = refuse
req_file.expand_env_variables = lambda lines: lines
runpy.run_module("pip", run_name="__main__")
`;

function pipFor(python: Python): string[] {
  const cpu = CPU.gnu;
  // With a late patch number, since some wheels ask for a Python such as 3.8.1 or later.
  const version = `${python}.99`;
  const markers = {
    python_version: python,
    python_full_version: version,
    implementation_version: version,
    os_name: 'posix',
    sys_platform: 'linux',
    platform_system: 'Linux',
    platform_machine: cpu,
  };
  const glibcs = Array.from({ length: GLIBC_MINOR - 4 }, (_, older) => `manylinux_2_${GLIBC_MINOR - older}`);
  const platforms = [...glibcs, 'manylinux2014'].map((platform) => `--platform=${platform}_${cpu}`);
  // Wheels only, so that none of the charm's code runs on this machine.
  const wheels = ['--only-binary=:all:', `--python-version=${version}`, ...platforms];
  return ['-c', PIP_FOR_CHARMS, JSON.stringify(markers), 'install', ...wheels];
}

async function install(list: LibraryList, python: Python, context: BuildContext): Promise<void> {
  const { output, scratch, signal } = context;
  const program = await pythonWithPip(context);
  await writeFile(join(scratch, 'requirements.txt'), list.requirements);
  await writeFile(join(scratch, 'constraints.txt'), list.constraints);
  await mkdir(output);
  const quietly = ['--quiet', '--no-input', '--disable-pip-version-check', '--no-compile', '--no-warn-conflicts'];
  const what = ['--requirement=requirements.txt', '--constraint=constraints.txt', `--target=${output}`];
  try {
    await runCommand(program, [...pipFor(python), ...quietly, ...what], { signal, remedy: REMEDY, cwd: scratch });
  } catch (cause) {
    if (!(cause instanceof SlipwayError)) throw cause;
    const message = `pip could not install the charm's libraries for Python ${python}.`;
    throw new SlipwayError(cause.code, message, { remedy: REMEDY, logTail: cause.logTail, cause });
  }
}

/** Resolves to the folder that holds the libraries, which becomes the charm's `venv`. */
export async function installLibraries(list: LibraryList, python: Python, signal: AbortSignal): Promise<string> {
  const digest = sha256(list.requirements + list.constraints).slice(0, 16);
  const folder = cacheEntry('tools', 'charm-libraries', python, digest);
  await fillCacheEntry(
    { folder, make: (context) => install(list, python, context) },
    { signal, report: () => undefined },
  );
  return folder;
}
