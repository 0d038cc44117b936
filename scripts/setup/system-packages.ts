import { spawnSync } from 'node:child_process';
import { isRoot } from '../../shared/node/os/index.ts';
import { findOnPath } from '../../shared/node/process/programs.ts';
import { SlipwayError } from '../../shared/common/errors.ts';
import { foreground } from '../bootstrap/foreground.js';
import type { PackageManager, Purpose, Requirement } from './requirements.ts';

const INSTALL: Record<PackageManager, string[]> = {
  'apt-get': ['install', '-y', '--no-install-recommends'],
  dnf: ['install', '-y'],
  pacman: ['-S', '--needed', '--noconfirm'],
};

const CONSEQUENCES: Record<Purpose, string> = {
  nodes: 'A local cluster cannot have a node',
  window: 'The window cannot open',
  tests: 'The tests cannot run',
};

/** Installs what is missing when we are root, and then reports on what is still missing. */
export async function setUpSystemPackages(
  findMissing: () => Requirement[],
  required: readonly Purpose[],
): Promise<void> {
  let missing = findMissing();
  if (missing.length === 0) return;
  const manager = (Object.keys(INSTALL) as PackageManager[]).find((name) => findOnPath(name));
  if (manager && isRoot()) {
    await install(manager, missing);
    missing = findMissing();
  }
  const warning = warningForMissing(missing, required, manager);
  if (warning) console.error(warning);
}

/** Throws when something required is missing. Otherwise gives the warning to print, if any. */
export function warningForMissing(
  missing: readonly Requirement[],
  required: readonly Purpose[],
  manager?: PackageManager,
): string | undefined {
  if (missing.length === 0) return undefined;
  const message = [...Map.groupBy(missing, ({ purpose }) => purpose)]
    .map(([purpose, group]) => `${CONSEQUENCES[purpose]} without ${group.map(({ name }) => name).join(', ')}.`)
    .join('\n');
  const remedy = manager
    ? `Run this, and then \`npm run setup\`:\n\n  sudo ${manager} ${installArguments(manager, missing).join(' ')}\n`
    : "Install those with this system's package manager, then run `npm run setup`.";
  if (missing.some(({ purpose }) => required.includes(purpose))) {
    throw new SlipwayError('system-packages-missing', message, { remedy });
  }
  return `${message}\n${remedy}`;
}

async function install(manager: PackageManager, missing: readonly Requirement[]): Promise<void> {
  console.error(`Installing system packages for ${missing.map(({ name }) => name).join(', ')}`);
  const run = (args: string[]): Promise<number> =>
    foreground(manager, args, { stdio: ['ignore', 2, 2], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  if (manager === 'apt-get') await run(['update', '-qq']);
  await run(installArguments(manager, missing));
}

function installArguments(manager: PackageManager, missing: readonly Requirement[]): string[] {
  const names = [...new Set(missing.map(({ packages }) => packages[manager]))];
  return [...INSTALL[manager], ...(manager === 'apt-get' ? names.map(currentAptName) : names)];
}

/** Debian 13 and Ubuntu 24.04 renamed many libraries, and there the old name can be ambiguous. */
function currentAptName(name: string): string {
  const renamed = `${name}t64`;
  const isRenamed = name.startsWith('lib') && Boolean(spawnSync('apt-cache', ['show', renamed]).stdout?.length);
  return isRenamed ? renamed : name;
}
