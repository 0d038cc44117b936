import { once } from 'node:events';
import { chownSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { cacheFolder } from '../../electron/engine/components/cache.ts';
import { Started, succeeded } from './command.ts';
import { CHECKOUT, type TestHome } from './home.ts';

/** An address that exists only in the plain user's network namespace. */
export const OUTSIDE = '198.51.100.7';
export const PLAIN_USER = 54_321;

const SET_UP = `set -e
ip link set lo up; ip address add ${OUTSIDE}/32 dev lo
mount -t tmpfs tmpfs /mnt
mkdir /mnt/checkout /mnt/cache /mnt/node /mnt/etc /mnt/work /mnt/opened /mnt/opened-work
mount --bind -o ro "$1" /mnt/checkout; mount --bind -o ro "$2" /mnt/cache; mount --bind -o ro "$3" /mnt/node
mount -t overlay -o lowerdir=/etc,upperdir=/mnt/etc,workdir=/mnt/work overlay /etc
echo plain:x:${PLAIN_USER}:${PLAIN_USER}::/nonexistent:/bin/sh >>/etc/passwd
echo plain:700000:65536 | tee /etc/subuid >/etc/subgid
mount -t tmpfs tmpfs /dev/net; mknod -m 666 /dev/net/tun c 10 200
mount -t cgroup2 cgroup2 /sys/fs/cgroup
node=$4; shift 4
if [ $# -gt 0 ]; then
  mount -t overlay -o "lowerdir=$1,upperdir=/mnt/opened,workdir=/mnt/opened-work" overlay "$1"; chmod o+x "$@"
fi
exec "$node" -e "require('http').createServer((q, r) => r.end('outside')).listen(80, '0.0.0.0', () => console.log('up'))"`;

/** Outermost first. conda-forge's Node reads its OpenSSL settings from where it was installed, or does not start. */
function closedFoldersAbove(path: string): string[] {
  const parent = dirname(path);
  if (parent === path) return [];
  return [...closedFoldersAbove(parent), ...(statSync(parent).mode & 0o001 ? [] : [parent])];
}

/**
 * Makes `home` that of a user without rights on an ordinary desktop: subordinate ids, cgroup v2, a read-only
 * checkout and cache, and a web server on its network. All of it is in namespaces, so this machine is not changed.
 * Only root can do that.
 */
export async function asPlainUser(home: TestHome) {
  const node = realpathSync(process.execPath);
  const setUp = ['sh', '-c', SET_UP, 'set-up', CHECKOUT, cacheFolder(), dirname(dirname(node)), node];
  const holder = new Started(['unshare', '--mount', '--net', ...setUp, ...closedFoldersAbove(node)], process.env);
  home.afterwards.defer(async () => void (await holder.signal('SIGKILL')));
  await Promise.race([once(holder.child.stdout!, 'data'), holder.done.then(succeeded)]);

  chownSync(home.folder, PLAIN_USER, PLAIN_USER);
  home.enter = ['nsenter', `--target=${holder.pid}`, '--mount', '--net'];
  home.launcher = [
    ...['setpriv', `--reuid=${PLAIN_USER}`, `--regid=${PLAIN_USER}`, '--clear-groups'],
    ...[
      'env',
      'PATH=/usr/bin:/bin',
      'HOME=/nonexistent',
      'SLIPWAY_CACHE=/mnt/cache',
      '/mnt/node/bin/node',
      '/mnt/checkout/dist/cli.js',
    ],
  ];
  /** Runs a shell command there as root. */
  return async (script: string) => succeeded(await home.spawn(['sh', '-c', script]).done).stdout;
}
