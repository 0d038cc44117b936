import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { HomePage } from '../e2e/pages/home-page.ts';
import { ModelPage } from '../e2e/pages/model-page.ts';
import { Installation } from './installation.ts';

const IN_SHOP = ['-m', 'shop', '--cluster', 'demo'];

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
    const licences = join(user.app, 'resources/licences');
    expect(readdirSync(licences)).toEqual(expect.arrayContaining(['go-aws.txt', 'go-coredns.txt', 'pebble.txt']));
    expect(readFileSync(join(licences, 'npm-packages.txt'), 'utf8')).toMatch(/==== react@.*\n\nMIT License/);
    expect(readFileSync(join(licences, 'go-etcd.txt'), 'utf8')).toMatch(/==== go.etcd.io\/bbolt@.*\n\nThe MIT/);
  });

  await test.step('no setting makes it load other code', async () => {
    const options = `NODE_OPTIONS=--require=${user.file('extra.cjs', 'process.exit(7)')}`;
    const outcome = await user.spawn([...user.asUser, options, join(user.app, 'slipway'), '--version']).done;
    expect(outcome.code).toBe(0);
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
  const browser = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
  const renderer = processInfo.find(({ type }) => type === 'renderer')!.id;
  expect(readFileSync(`/proc/${renderer}/status`, 'utf8')).toMatch(/^Seccomp:\s+2$/m);
  expect(readlinkSync(`/proc/${renderer}/ns/pid`)).not.toBe(readlinkSync('/proc/self/ns/pid'));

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
