// The root file system of the test machines: Debian as a server has it, with nothing of Kubernetes.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { withProgress } from '../../electron/cli/progress.ts';
import { cacheEntry } from '../../electron/engine/components/cache.ts';
import { sha256 } from '../../electron/engine/components/hash.ts';
import { runCommand } from '../../electron/engine/components/install/command.ts';
import type { BuildContext } from '../../electron/engine/components/install/job.ts';
import { fillCacheEntry } from '../../electron/engine/components/install/staging.ts';

const SUITE = 'bookworm';
const ARCHIVE = 'root.tar';
const REMEDY = "Check that this computer can reach Debian's packages, then run `npm run setup` again.";

/** Has `sudo` with no password. */
export const MACHINE_USER = 'admin';

const IDLE_UNITS = [
  'apt-daily.timer',
  'apt-daily-upgrade.timer',
  'dpkg-db-backup.timer',
  'e2scrub_all.timer',
  'fstrim.timer',
  'getty.target',
  'systemd-binfmt.service',
  'systemd-tmpfiles-clean.timer',
  'sys-kernel-config.mount',
  'sys-kernel-debug.mount',
  'sys-kernel-tracing.mount',
];

const CUSTOMIZE = [
  `useradd --create-home --shell /bin/bash --password "*" ${MACHINE_USER}`,
  `echo "${MACHINE_USER} ALL=(ALL) NOPASSWD:ALL" >/etc/sudoers.d/${MACHINE_USER}`,
  'systemctl --quiet enable systemd-networkd',
  `systemctl --quiet mask ${IDLE_UNITS.join(' ')}`,
  'rm /etc/ssh/ssh_host_*',
].join(' && ');

const OPTIONS = [
  '--variant=minbase',
  '--include=systemd,systemd-sysv,dbus,openssh-server,sudo,cloud-init,iproute2,procps,kmod',
  // A mirror that is a snapshot serves lists that have expired. Their signatures are still checked.
  '--aptopt=Acquire::Check-Valid-Until "false"',
  '--dpkgopt=force-unsafe-io',
  ...['doc', 'info', 'locale', 'man'].map((folder) => `--dpkgopt=path-exclude=/usr/share/${folder}/*`),
  '--dpkgopt=path-include=/usr/share/man/man[1-8]',
  `--customize-hook=chroot "$1" sh -c '${CUSTOMIZE}'`,
];

export function machineRoot(): string {
  return join(cacheEntry('tools', 'machine-root', SUITE, sha256(OPTIONS.join()).slice(0, 10)), ARCHIVE);
}

export async function setUpMachineRoot(signal: AbortSignal): Promise<void> {
  if (existsSync(machineRoot())) return;
  const entry = { folder: dirname(machineRoot()), make: bootstrap };
  await withProgress('Debian for test machines', signal, (job) => fillCacheEntry(entry, job));
}

async function bootstrap({ scratch, output, signal, report }: BuildContext): Promise<void> {
  report({ activity: 'installing with mmdebstrap' });
  await mkdir(output);
  // In a mount namespace, so that a killed install leaves no /proc or /dev mounted in the cache.
  await runCommand('unshare', ['--mount', 'mmdebstrap', ...OPTIONS, SUITE, join(output, ARCHIVE)], {
    env: { TMPDIR: scratch },
    signal,
    remedy: REMEDY,
  });
}
