// The state folder is a small disk of its own, in a mount namespace that only root can make.
import { once } from 'node:events';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Started, succeeded } from '../support/command.ts';
import { TestHome } from '../support/home.ts';

async function onSmallDisk(home: TestHome) {
  mkdirSync(home.path);
  const mount = 'mount -t tmpfs -o size=1500m,mode=700 tmpfs "$0" && echo up && exec sleep 3600';
  const holder = new Started(['unshare', '--mount', 'sh', '-c', mount, home.path], process.env);
  await Promise.race([once(holder.child.stdout!, 'data'), holder.done.then(succeeded)]);
  home.enter = ['nsenter', `--target=${holder.pid}`, '--mount'];
  const path = join(`/proc/${holder.pid}/root`, home.path);
  const free = () => rmSync(join(path, 'filler'), { force: true });
  return {
    path,
    free,
    async fill() {
      const script =
        'cd "$0" && fallocate -l $(($(stat -f -c "%a * %S" .) - 100000000)) filler; cat /dev/zero >>filler';
      expect((await home.spawn(['sh', '-c', script, home.path]).done).stderr).toContain('No space left');
    },
    async [Symbol.asyncDispose]() {
      free();
      await home.run('cluster', 'delete', 'demo', '--yes', '--force');
      await holder.signal('SIGKILL');
    },
  };
}

test('a full disk is named and loses nothing, and a cluster can still be stopped and deleted', async () => {
  await using home = new TestHome();
  await using disk = await onSmallDisk(home);
  const kubectl = home.kubectl('demo');
  const failureOf = async (...args: string[]) => (await home.run('--json', 'cluster', ...args)).result.error;

  const create = home.start('--json', 'cluster', 'create', 'demo', '--timeout', '4m');
  await create.until((event) => event.process?.name === 'node/containerd');
  await disk.fill();
  expect((await create.done).result.error).toMatchObject({ code: 'disk-full' });
  const resumed = await failureOf('resume', 'demo', '--timeout', '4m');
  expect(resumed, JSON.stringify(resumed)).toMatchObject({ code: 'disk-full' });
  // A failed import gives its room back.
  await disk.fill();
  expect(await failureOf('create', 'other')).toMatchObject({ message: expect.stringContaining('0.0 GB free') });
  disk.free();
  await home.ok('cluster', 'resume', 'demo');
  await kubectl('create', 'configmap', 'kept');

  await disk.fill();
  await home.ok('cluster', 'stop', 'demo');
  await disk.fill();
  expect(await failureOf('start', 'demo', '--timeout', '4m')).toMatchObject({ code: 'disk-full' });
  disk.free();
  await home.ok('cluster', 'start', 'demo');
  await kubectl('get', 'configmap', 'kept');

  await disk.fill();
  expect(await failureOf('delete', 'demo', '--yes', '--timeout', '4m')).toMatchObject({
    code: 'disk-full',
    remedy: expect.stringContaining('--force'),
  });
  await home.ok('cluster', 'delete', 'demo', '--yes', '--force');
  expect(readdirSync(join(disk.path, 'clusters'))).toEqual([]);
});
