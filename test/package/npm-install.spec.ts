import { readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { cacheFolder } from '../../electron/engine/components/cache.ts';
import { succeeded } from '../support/command.ts';
import { CHECKOUT, TestHome } from '../support/home.ts';

/** A repository of this checkout's files as they are now, and an npm with a prefix of its own and no network. */
async function prepare(home: TestHome) {
  const run = async (...command: string[]) => succeeded(await home.spawn(command).done);
  const repository = home.file('slipway.git');
  const git = ['git', `--git-dir=${repository}`, `--work-tree=${CHECKOUT}`];
  await run('git', 'init', '--bare', repository);
  await run(...git, 'add', '--all');
  await run(
    ...git,
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.test',
    'commit',
    '--no-gpg-sign',
    '-m',
    'All',
  );

  const prefix = home.file('prefix');
  Object.assign(home.env, { npm_config_offline: 'true', npm_config_ignore_scripts: 'false' });
  home.launcher = [join(prefix, 'bin/slipway')];
  const npm = (...args: string[]) => run('npm', '--global', `--prefix=${prefix}`, ...args);
  return { run, npm, repository, prefix, installed: join(prefix, 'lib/node_modules/slipway') };
}

test('a global install from a git URL gives a working slipway, and can be repeated and removed', async () => {
  test.setTimeout(600_000);
  await using home = new TestHome();
  const { npm, repository, prefix, installed } = await prepare(home);
  await npm('install', `git+file://${repository}`);
  await npm('install', `git+file://${repository}`);
  const copy = join(cacheFolder(), 'checkouts', readFileSync(join(installed, '.packed/id'), 'utf8'));
  home.afterwards.defer(() => rmSync(copy, { recursive: true, force: true }));

  expect(await home.ok('cluster', 'list')).toMatchObject({ clusters: [] });
  expect((await home.run('cluster', 'create', 'demo', '--dry-run')).stdout).toContain('kind: Cluster');
  expect(readdirSync(installed)).not.toContain('.slipway');

  await test.step('without what the prepare script adds, it says how to get it', async () => {
    rmSync(join(installed, '.packed'), { recursive: true });
    expect(await home.run('--version')).toMatchObject({ code: 1, stderr: expect.stringContaining('--ignore-scripts') });
  });

  await npm('uninstall', 'slipway');
  expect(readdirSync(join(prefix, 'bin'))).toEqual([]);
});

test('a global install from a folder stays a link to it', async () => {
  await using home = new TestHome();
  const { run, npm, repository, installed } = await prepare(home);
  await run('git', 'clone', repository, home.file('clone'));
  await npm('install', home.file('clone'));
  expect(readdirSync(home.file('clone'))).toContain('.packed');
  expect(realpathSync(installed)).toBe(realpathSync(home.file('clone')));
});
