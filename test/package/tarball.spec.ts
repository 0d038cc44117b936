import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { isRoot } from '../../shared/node/os/index.ts';
import { HomePage } from '../e2e/pages/home-page.ts';
import { ModelPage } from '../e2e/pages/model-page.ts';
import { TestHome } from '../support/home.ts';
import { startRecordingProxy } from '../support/recording-proxy.ts';
import { Installation, sandboxOf } from './installation.ts';

const IN_SHOP = ['-m', 'shop', '--cluster', 'demo'];
const APACHE = /Apache License\s+Version 2/;
const GPL_3 = /GNU GENERAL PUBLIC LICENSE\s+Version 3/;
const LICENCES = [
  ['npm-packages', 'react@', /MIT License/],
  ['npm-packages', '@fontsource-variable/inter@', /SIL OPEN FONT LICENSE/i],
  ['go-etcd', 'go.etcd.io/bbolt@', /The MIT/],
  ['go-aws', 'sigs.k8s.io/cluster-api-provider-aws', APACHE],
  ['go-coredns', 'github.com/coredns/coredns@', APACHE],
  ['go-pebble', 'github.com/canonical/pebble@', GPL_3],
  ['conda-kubernetes', 'kubernetes', APACHE],
  ['conda-agent-runtime', 'nodejs ', /Copyright Node.js contributors/],
  ['conda-agent-runtime', 'bash ', GPL_3],
  ['conda-agent-runtime', 'sysroot', /GNU LESSER GENERAL PUBLIC LICENSE/],
  ['conda-agent-runtime', 'libgcc ', /GCC RUNTIME LIBRARY EXCEPTION/],
  ['conda-python-3.8', 'openssl 1.1.1', /Eric Young/],
  ['conda-python-3.10', 'python 3.10', /PYTHON SOFTWARE FOUNDATION LICENSE/],
  ['busybox', 'BusyBox', /GNU GENERAL PUBLIC LICENSE\s+Version 2/],
] as const;

test.skip(!isRoot(), 'Only root can make the plain user.');
test.setTimeout(900_000);

test('the command line makes a cluster and deploys an example, unpacking only what it needs', async () => {
  await using user = await Installation.prepare();
  await user.unpackTarball('echo rot >>"$(echo slipway/resources/packed/vsphere-*)"');
  const components = async () => (await user.ok('components', 'list')).components;
  const states = async () => Object.fromEntries((await components()).map(({ name, state }: any) => [name, state]));
  expect(await states()).toMatchObject({ etcd: 'packed', aws: 'packed', azure: 'missing' });

  await user.ok('cluster', 'create', 'demo');
  await user.ok('model', 'add', 'shop', '--cluster', 'demo');
  await user.ok('app', 'deploy', join(user.app, 'resources/assets/charms/web'), ...IN_SHOP);
  expect(JSON.stringify(await user.ok('app', 'run', 'web/0', 'fetch', ...IN_SHOP))).toContain('Served by web/0');
  expect(await states()).toMatchObject({ etcd: 'ready', pebble: 'ready', aws: 'packed', 'python-3.8': 'packed' });

  await test.step('a damaged archive is refused, and so is a platform that was left out', async () => {
    expect((await user.run('--json', 'components', 'install', 'vsphere')).result.error.code).toBe('package-damaged');
    expect((await user.run('components', 'install', 'azure')).stderr).toContain('was made without azure');
  });

  await test.step('a damaged component is unpacked again', async () => {
    const { folder } = (await components()).find(({ name }: any) => name === 'cluster-api');
    writeFileSync(join(folder, 'components.json'), '[]');
    await user.ok('cluster', 'delete', 'demo', '--yes');
    expect(await states()).toMatchObject({ 'cluster-api': 'ready' });
    expect(user.processes().filter((command) => !command.includes('outside'))).toEqual([]);
  });

  await test.step('the licences are there', () => {
    const textOf = (file: string, title: string) =>
      readFileSync(join(user.app, 'resources/licences', `${file}.txt`), 'utf8')
        .split(/^==== /m)
        .find((section) => section.startsWith(title));
    for (const [file, title, words] of LICENCES) expect(textOf(file, title), `${title} in ${file}`).toMatch(words);
    expect(textOf('npm-packages', 'vitest@')).toBeUndefined();
  });

  await test.step('no setting makes it load other code', async () => {
    const options = `NODE_OPTIONS=--require=${user.file('extra.cjs', 'process.exit(7)')}`;
    const outcome = await user.spawn([...user.asUser, options, join(user.app, 'slipway'), '--version']).done;
    expect(outcome.code).toBe(0);
  });

  await test.step('an extra authority is trusted, though the fuses make Electron drop its variable', async () => {
    await using store = await startRecordingProxy(() => ({ body: { results: [] } }));
    await using home = new TestHome();
    Object.assign(home.env, { SLIPWAY_CHARMHUB_URL: store.origin, NODE_EXTRA_CA_CERTS: undefined });
    const search = (...variables: string[]) =>
      home.spawn(['env', ...variables, join(user.app, 'slipway'), 'app', 'search', 'web']).done;
    expect(await search()).toMatchObject({ code: 1, stderr: expect.stringContaining('certificate') });
    expect(await search(`NODE_EXTRA_CA_CERTS=${store.caFile}`)).toMatchObject({ code: 0 });
    await home.ok('settings', 'set', 'extra-ca', store.caFile);
    expect(await search()).toMatchObject({ code: 0 });
    expect(store.requests).toHaveLength(2);
  });
});

test('the window does the same by clicks, in Chromium’s sandbox', async () => {
  await using user = await Installation.prepare();
  await user.unpackTarball();
  await using window = await user.openWindow();
  const { page } = window;
  const model = new ModelPage(page);
  const press = (name: string) => model.main.getByRole('button', { name, exact: true }).click();

  await expect(model.main).toBeVisible();
  expect(await sandboxOf(page)).toBe('user namespace');

  const wizard = await new HomePage(model.main).newCluster();
  await (await wizard.createWithDefaults('demo')).expectOutcome('demo is ready');

  await page.getByRole('navigation').getByRole('button', { name: 'Models' }).click();
  await press('Add model');
  await press('Continue');
  await model.field('Name').fill('shop');
  await page.keyboard.press('Enter');
  await expect(model.command).toContainText('model add shop');
  await press('Add model');
  await model.expectOutcome('The model shop is ready');

  await press('Deploy a charm');
  await model.main.getByRole('radiogroup').getByText('web', { exact: true }).click();
  await press('Continue');
  await expect(model.field('title')).toBeVisible();
  await press('Continue');
  await press('Deploy');
  await model.expectOutcome('web is deployed');
  await expect(model.row('web/0')).toContainText(/Leader.*Active/);
});
