import { constants, existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Answers } from '../../../shared/common/answers.ts';
import type { CheckResult } from '../../../shared/common/checks.ts';
import { platformChecks } from '../answers/checks.ts';
import { withoutBlanks } from '../answers/problems.ts';
import { costOf } from '../components/costs.ts';
import { isRelease } from '../components/pins.ts';
import { inspectComponents, notInPackage } from '../components/index.ts';
import { missingComponents } from '../components/install/missing.ts';
import { platformNamed } from '../platforms/index.ts';
import { isAccessible } from '../../../shared/node/process/programs.ts';
import { homeFolder } from '../paths/folders.ts';
import { PACKAGE_RESOURCES } from '../paths/installation.ts';

const GIB = 1024 ** 3;
// Each of the two etcds sets aside 128 MB for its log, and the node unpacks its own images.
const DISK_NEEDED = 0.5 * GIB;
const DISK_WANTED = 3 * GIB;

async function components(answers: Answers, verify: boolean): Promise<CheckResult> {
  const base = { id: 'components', title: 'Components' };
  const platform = platformNamed(answers.platform);
  const needed = platform.components(answers);
  if (!verify && missingComponents(needed).length === 0) return { ...base, status: 'pass', detail: 'Installed.' };
  const found = await inspectComponents(needed);
  const unfit = found.filter(({ state }) => state !== 'ready' && state !== 'packed');
  if (unfit.length === 0) {
    const how = found.some(({ state }) => state === 'packed') ? 'Installed' : 'Installed and verified';
    return { ...base, status: 'pass', detail: `${how}: ${found.map(({ name }) => name).join(', ')}.` };
  }
  const names = unfit.map(({ name }) => name);
  const pinned = names.filter((name) => !isRelease(name));
  // The platform's name would stand for its default version.
  const command = `slipway components install ${needed.some(isRelease) ? names.join(' ') : answers.platform}`;
  if (PACKAGE_RESOURCES && pinned.length > 0) {
    const { message, remedy } = notInPackage(pinned);
    return { ...base, status: 'block', detail: message, fix: remedy };
  }
  if (platform.machines && unfit.every(({ state }) => state === 'missing')) {
    return {
      ...base,
      status: 'warn',
      detail: `Not built yet: ${names.join(', ')}. That takes about ${Math.ceil(costOf(names).seconds / 60)} min.`,
      fix: 'They are built before the cluster is created. You can also build them now.',
      command,
    };
  }
  const detail = `${unfit.map(({ name, state }) => `${name} is ${state}`).join('; ')}.`;
  if (platform.machines)
    return {
      ...base,
      status: 'block',
      detail,
      fix: 'Install them again.',
      command,
    };
  return { ...base, status: 'block', detail, fix: 'Run set-up in the Slipway checkout.', command: 'npm run setup' };
}

async function stateFolder(): Promise<CheckResult> {
  const base = { id: 'disk', title: 'Disk space' };
  let folder = homeFolder();
  while (!existsSync(folder)) folder = dirname(folder);
  if (!isAccessible(`${folder}/.`, constants.W_OK)) {
    return {
      ...base,
      status: 'block',
      detail: `${folder} is not a folder that you can write to.`,
      fix: 'Set SLIPWAY_HOME to one that is.',
    };
  }
  const { bavail, bsize } = await statfs(folder);
  const free = bavail * bsize;
  const detail = `${(free / GIB).toFixed(1)} GB free for clusters and their images.`;
  if (free >= DISK_WANTED) return { ...base, status: 'pass', detail };
  const fix = `Free some space under ${folder}, or set SLIPWAY_HOME to a folder on a larger disk.`;
  return { ...base, status: free >= DISK_NEEDED ? 'warn' : 'block', detail, fix };
}

/** Looks at this machine, and changes nothing. Just before a run, `verify` is wasted: each file is hashed as it is used. */
export async function checkMachine(
  given: Answers,
  { verify = true, signal }: { verify?: boolean; signal?: AbortSignal } = {},
): Promise<CheckResult[]> {
  const answers = withoutBlanks(given);
  return (await Promise.all([components(answers, verify), platformChecks(answers, signal), stateFolder()])).flat();
}
