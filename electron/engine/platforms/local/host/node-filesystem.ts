// A node's own root filesystem: the host's /usr, read-only, and nothing else of the host's or the user's.
import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { mkdir, readFile, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { LOOPBACK } from '../../../../../shared/node/process/ports.ts';
import { unlessMissing } from '../../../../../shared/node/storage/files.ts';
import { IN_NODE } from '../supervisor-plan.ts';
import { NODE_ADDRESS, UPLINK_DNS } from '../network.ts';
import { type BootFolder, makeOwnedFolder } from './boot-folder.ts';
import { hostTool } from './host-tools.ts';
import type { MachineFiles } from './machine-files.ts';

const SYSTEM_FOLDERS = ['usr', 'bin', 'sbin', 'lib', 'lib64'];
const MOUNT_POINTS = ['etc', 'proc', 'sys', 'dev', 'run', 'tmp', '.old', IN_NODE.boot, IN_NODE.exchange];
const COPIED_FROM_ETC = ['ld.so.cache', 'protocols', 'services', 'os-release'];
const TRUST_STORES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
];

/** Runs as process 1 of the node, in the sandbox folder, once `fstab` is mounted. Its arguments start the supervisor. */
const ENTER = `set -e
mount -c --rbind root root
cd -P root
mount -c -t proc proc proc
# Not read-only, or no privileged pod could mount its own. Its files are the host root's anyway.
mount -c -t sysfs sysfs sys
mount -c --rbind /sys/fs/cgroup sys/fs/cgroup
mount -c -o remount,bind,ro,nosuid,nodev,noexec sys/fs/cgroup
for folder in dev run; do mount -c -t tmpfs -o mode=755 tmpfs $folder; done
mount -c -t tmpfs tmpfs tmp
for device in null zero full random urandom tty; do : >dev/$device; mount -c --bind /dev/$device dev/$device; done
mkdir dev/pts dev/shm
mount -c -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx
ln -s /proc/self/fd dev/fd
pivot_root . .old
cd /
hash -r
umount -l /.old
mount --make-rshared /
umask 022
# Node does not reap orphans; this shell does, while it waits.
"$@" &
wait $!
`;

/** Returns the node's path of the program that runs our JavaScript. */
export function exposeRuntime(boot: BootFolder): string {
  const executable = realpathSync(process.execPath);
  // Electron's resources lie beside it; a Node build may keep its libraries in ../lib.
  const folder = boot.expose('runtime/bin', dirname(executable), 'folder');
  const libraries = join(dirname(executable), '..', 'lib');
  if (!process.versions.electron && existsSync(libraries)) boot.expose('runtime/lib', libraries, 'folder');
  return join(folder, basename(executable));
}

export async function addSystemFiles(boot: BootFolder, nodeName: string): Promise<void> {
  boot.add('enter.sh', ENTER);
  for (const tool of ['ip', 'nft'] as const) boot.expose(`bin/${tool}`, hostTool(tool));
  boot.addAll('etc', {
    passwd: 'root:x:0:0::/:/bin/sh\n',
    group: 'root:x:0:\n',
    hosts: `${LOOPBACK} localhost\n${NODE_ADDRESS} ${nodeName}\n`,
    'resolv.conf': `nameserver ${UPLINK_DNS}\n`,
    'machine-id': `${crypto.randomUUID().replaceAll('-', '')}\n`,
  });
  const trustStore = [process.env.SSL_CERT_FILE, ...TRUST_STORES].find((path) => path && existsSync(path));
  const copies = COPIED_FROM_ETC.map((name) => [name, join('/etc', name)]);
  for (const [name, source] of [...copies, ['ssl/certs/ca-certificates.crt', trustStore]]) {
    const content = source && (await unlessMissing(readFile(source)));
    if (content) boot.add(`etc/${name}`, content);
  }
}

/** In an fstab, blanks and backslashes are written in octal. */
function fstabField(path: string): string {
  return path.replaceAll(/[ \t\r\n\\#]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);
}

/** Makes the mount points, and returns the fstab that fills them. Call it once `boot` has all its binds. */
export async function prepareRoot(files: MachineFiles, boot: BootFolder, owner: number | undefined): Promise<string> {
  const binds: [source: string, target: string, options: string][] = [];
  // A user namespace may not clear nosuid or nodev, and a remount without them would try to.
  const readOnly = 'ro,nosuid,nodev';
  await makeOwnedFolder(files.root, owner, 0o755);
  for (const name of MOUNT_POINTS) await mkdir(join(files.root, name), { recursive: true });
  for (const name of SYSTEM_FOLDERS.filter((folder) => statSync(`/${folder}`, { throwIfNoEntry: false }))) {
    const path = join(files.root, name);
    await rm(path, { force: true, recursive: true });
    if (lstatSync(`/${name}`).isSymbolicLink()) {
      await symlink(readlinkSync(`/${name}`), path);
    } else {
      await mkdir(path);
      binds.push([`/${name}`, name, `rbind,${readOnly}`]);
    }
  }
  binds.push(
    [files.boot, IN_NODE.boot, `bind,${readOnly}`],
    [join(files.boot, 'etc'), 'etc', `bind,${readOnly}`],
    [files.exchange, IN_NODE.exchange, 'bind'],
  );
  for (const [path, source] of boot.binds) binds.push([source, join(IN_NODE.boot, path), `rbind,${readOnly}`]);
  return binds
    .map(
      ([source, target, options]) => `${fstabField(source)} ${fstabField(join(files.root, target))} none ${options}\n`,
    )
    .join('');
}
