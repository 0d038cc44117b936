import { expect, test } from '@playwright/test';
import { isRoot } from '../../shared/node/os/index.ts';
import { HomePage } from '../e2e/pages/home-page.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { shellWord } from '../../shared/common/shell.ts';
import { DEBIAN_PACKAGE, Installation, sandboxOf } from './installation.ts';

/** So that dpkg changes only this test's view of the machine. /etc has such a layer already. */
const LAYERS = `set -e
for folder in usr opt var; do
  mkdir /mnt/$folder-upper /mnt/$folder-work
  mount -t overlay -o lowerdir=/$folder,upperdir=/mnt/$folder-upper,workdir=/mnt/$folder-work overlay /$folder
done
# Without it the package's scripts load no profile into this machine's kernel.
rm -f /usr/bin/aa-enabled`;
/** The kernel gives no user namespace to a process under chroot, which makes this a machine that has none. */
const SECOND_ROOT = 'mkdir /mnt/root && mount --rbind / /mnt/root';
const OURS = 'find /usr/bin /usr/share /opt /etc -maxdepth 5 -iname "*slipway*" -prune';

test.skip(!isRoot(), 'Only root can make the plain user.');

test('dpkg installs it for every user, and removes all of it', async () => {
  test.setTimeout(600_000);
  await using user = await Installation.prepare();
  await user.asRoot(LAYERS);
  await user.asRoot(`dpkg --install ${shellWord(DEBIAN_PACKAGE)}`);
  expect((await user.asRoot(OURS)).split('\n')).toEqual(
    expect.arrayContaining([
      '/usr/share/applications/slipway.desktop',
      '/usr/share/icons/hicolor/512x512/apps/slipway.png',
      '/usr/share/bash-completion/completions/slipway',
    ]),
  );
  expect(await user.asRoot('stat -c "%U %a" /opt/slipway/chrome-sandbox')).toBe('root 4755\n');

  user.launcher = [...user.asUser, 'slipway'];
  user.app = '/opt/slipway';
  expect((await user.run('--version')).stdout).toBe(`${packageJson.version}\n`);
  await user.ok('components', 'install', 'etcd');
  const openedSandbox = async () => {
    await using window = await user.openWindow();
    await expect(new HomePage(window.page.getByRole('main')).welcome).toBeVisible();
    return await sandboxOf(window.page);
  };
  expect(await openedSandbox()).toBe('user namespace');

  await test.step('with no user namespaces, the window still has a sandbox', async () => {
    await user.asRoot(SECOND_ROOT);
    user.asUser = ['chroot', '/mnt/root', ...user.asUser];
    expect((await user.spawn([...user.asUser, 'unshare', '--user', 'true']).done).stderr).toContain('not permitted');
    expect(await openedSandbox()).toBe('setuid');
  });

  await user.asRoot('dpkg --purge slipway');
  expect(await user.asRoot(OURS)).toBe('');
});
