import { glob, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { condaCreate } from '../../../electron/engine/components/install/conda.ts';
import type { BuildContext } from '../../../electron/engine/components/install/job.ts';
import {
  type ComponentName,
  KUBERNETES_VERSION,
  pythonPackages,
  RUNC_PACKAGES,
  RUNTIME_PACKAGES,
} from '../../../electron/engine/components/pins.ts';
import { joinFiles, type Licences } from './text.ts';

/** micromamba's arguments for what each component is taken from. Kubernetes' three packages have one licence. */
export const CONDA_SOURCES: Partial<Record<ComponentName, readonly string[]>> = {
  kubernetes: ['--no-deps', `kubernetes-client=${KUBERNETES_VERSION.slice(1)}`],
  'agent-runtime': RUNTIME_PACKAGES,
  'node-tools': RUNC_PACKAGES,
  'python-3.8': pythonPackages('3.8'),
  'python-3.10': pythonPackages('3.10'),
};

interface InstalledPackage {
  name: string;
  version: string;
  build: string;
  license: string;
  files: string[];
  extracted_package_dir: string;
}

async function filesMatching(pattern: string, cwd: string): Promise<string[]> {
  const entries = await Array.fromAsync(glob(pattern, { cwd, withFileTypes: true }));
  return entries.flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : [])).sort();
}

/** Most packages keep their licence beside their files. glibc and GCC's libraries install theirs. */
async function textOf({ files, extracted_package_dir: folder }: InstalledPackage): Promise<string> {
  const installed = files.filter((file) => /(^|\/)share\/licenses\//.test(file)).map((file) => join(folder, file));
  return joinFiles([...installed, ...(await filesMatching('info/licenses/**', folder))]);
}

export async function condaLicences(packages: readonly string[], context: BuildContext): Promise<Licences> {
  const prefix = join(context.scratch, 'conda');
  const args = ['--no-pyc', ...packages];
  // Set-up left the packages in micromamba's cache, unless that has been cleaned since.
  await condaCreate(prefix, ['--offline', ...args], context).catch(async () => {
    await rm(prefix, { recursive: true, force: true });
    await condaCreate(prefix, args, context);
  });
  const licences: Licences = new Map();
  for (const record of await filesMatching('conda-meta/*.json', prefix)) {
    const one = JSON.parse(await readFile(record, 'utf8')) as InstalledPackage;
    licences.set(`${one.name} ${one.version} ${one.build} (${one.license})`, await textOf(one));
  }
  return licences;
}
