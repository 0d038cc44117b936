// Debian's OpenStack services, for the tests. They are unpacked and not installed, because installing one starts it.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { withProgress } from '../../electron/cli/progress.ts';
import { cacheEntry } from '../../electron/engine/components/cache.ts';
import { sha256 } from '../../electron/engine/components/hash.ts';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import type { BuildContext } from '../../electron/engine/components/install/job.ts';
import { fillCacheEntry } from '../../electron/engine/components/install/staging.ts';
import { DEBIAN_SUITE } from '../../electron/engine/components/pins.ts';

const REMEDY = "Check that this computer can reach Debian's packages, then run the tests again.";
const SERVICES = ['keystone', 'glance', 'neutron', 'nova', 'placement'];

const OPTIONS = [
  '--variant=extract',
  // Nova calls grep as it loads.
  `--include=grep,${SERVICES.map((service) => `python3-${service}`).join()}`,
  // A mirror that is a snapshot serves lists that have expired. Their signatures are still checked.
  '--aptopt=Acquire::Check-Valid-Until "false"',
  ...['doc', 'info', 'locale', 'man'].map((folder) => `--dpkgopt=path-exclude=/usr/share/${folder}/*`),
];

export function openStackRoot(): string {
  return cacheEntry('tools', 'openstack-root', DEBIAN_SUITE, sha256(OPTIONS.join()).slice(0, 10));
}

export async function setUpOpenStackRoot(signal: AbortSignal): Promise<void> {
  if (existsSync(openStackRoot())) return;
  const entry = { folder: openStackRoot(), make: unpack };
  await withProgress('OpenStack for the tests', signal, (job) => fillCacheEntry(entry, job));
}

async function unpack({ scratch, output, signal, report }: BuildContext): Promise<void> {
  report({ activity: 'unpacking with mmdebstrap' });
  await runCommand('unshare', ['--mount', 'mmdebstrap', ...OPTIONS, DEBIAN_SUITE, output], {
    env: { TMPDIR: scratch },
    signal,
    remedy: REMEDY,
  });
  await mkdir(join(output, 'proc'));
}
