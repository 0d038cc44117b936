// Python packages that the tests run, each set in a cache entry of its own.
import { existsSync, realpathSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { withProgress } from '../../electron/cli/progress.ts';
import { cacheEntry } from '../../electron/engine/components/cache.ts';
import { sha256 } from '../../electron/engine/components/hash.ts';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import { condaCreate } from '../../electron/engine/components/install/conda.ts';
import type { BuildContext } from '../../electron/engine/components/install/job.ts';
import { fillCacheEntry } from '../../electron/engine/components/install/staging.ts';
import { findOnPath } from '../../shared/node/process/programs.ts';
import { BASE_PYTHON } from '../../shared/common/models/agent-image.ts';

const REMEDY = 'Check that `python3 -m pip` can reach its index, then run `npm run setup` again.';
const CHECK_PYTHON = 'import pip, sys; assert sys.version_info >= (3, 11)';

export interface PythonTool {
  name: string;
  version: string;
  /** What it needs beyond its own requirements. */
  more?: readonly string[];
  /** What cannot be tested without it. */
  tests: string;
}

/** Slipway reads these programs' configuration files, and the tests compare its reading with theirs. */
export const BOTOCORE: PythonTool = { name: 'botocore', version: '1.45.9', tests: 'AWS profiles' };
export const OPENSTACKSDK: PythonTool = { name: 'openstacksdk', version: '4.27.0', tests: 'clouds.yaml' };
export const GOOGLE_AUTH: PythonTool = {
  name: 'google-auth',
  version: '2.63.7',
  more: ['requests~=2.32'],
  tests: 'Google’s credential files',
};

function requirementsOf({ name, version, more = [] }: PythonTool): string[] {
  return [`${name}==${version}`, ...more];
}

/** Wheels suit one Python, so each has its own folder. */
function folderOf(tool: PythonTool): string {
  const own = findOnPath('python3');
  const hash = sha256([own && realpathSync(own), ...requirementsOf(tool)].join());
  return cacheEntry('tools', tool.name, tool.version, hash.slice(0, 10));
}

function pythonFor(entry: string): string {
  return [join(entry, 'python/bin/python3')].find(existsSync) ?? 'python3';
}

export function findPythonTool(tool: PythonTool): { python: string; packages: string } | undefined {
  const entry = folderOf(tool);
  return existsSync(entry) ? { python: pythonFor(entry), packages: join(entry, 'packages') } : undefined;
}

export async function setUpPythonTool(tool: PythonTool, signal: AbortSignal): Promise<void> {
  const entry = { folder: folderOf(tool), make: (context: BuildContext) => install(tool, context) };
  if (!findPythonTool(tool)) await withProgress(tool.name, signal, (job) => fillCacheEntry(entry, job));
}

async function install(tool: PythonTool, context: BuildContext): Promise<void> {
  const { scratch, output, signal, report } = context;
  const python = (...args: string[]): Promise<string> =>
    runCommand(pythonFor(output), args, { cwd: scratch, signal, remedy: REMEDY });
  await mkdir(output);
  await python('-c', CHECK_PYTHON).catch(() =>
    condaCreate(join(output, 'python'), [`python=${BASE_PYTHON}`, 'pip'], context),
  );
  report({ activity: 'fetching with pip' });
  const quietly = ['--quiet', '--no-input', '--disable-pip-version-check', '--no-compile'];
  const target = `--target=${join(output, 'packages')}`;
  await python('-m', 'pip', 'install', ...quietly, '--only-binary=:all:', target, ...requirementsOf(tool));
}

// The AWS emulator that the tests run against. Its `server` extra is left out: that brings every service's libraries.

export const MOTO: PythonTool = {
  name: 'moto',
  version: '5.2.7',
  more: ['flask~=3.1', 'flask-cors~=6.0', 'PyYAML~=6.0'],
  tests: 'AWS',
};

/** An instance's boot script runs it, to fetch the rest of its user data. */
export const AWS_CLI: PythonTool = { name: 'awscli', version: '1.46.3', tests: 'Booting an AWS instance' };
