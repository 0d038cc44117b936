import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { createCa } from '../../electron/engine/system/certificates.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { startRecordingProxy } from '../support/recording-proxy.ts';
import { expect, test } from './fixtures.ts';
import { exitOf } from './workstation.ts';

const BOUNDS = { x: 40, y: 30, width: 1000, height: 700 };

test('settings, history, help and the kubeconfig, in a window that is remembered', async ({
  workstation,
  openWindow,
  stranger,
}) => {
  await using proxy = await startRecordingProxy();
  const theirs = `# mine
clusters: [{name: demo, cluster: {server: 'http://127.0.0.1:${stranger.port}'}}]
contexts: [{name: slow, context: {cluster: demo}}]
`;
  const kubeconfig = workstation.file('config', theirs);
  workstation.forgetOwner({ KUBECONFIG: kubeconfig });
  await recordCluster(workstation.path, 'demo');
  const window = await openWindow();
  const { app, page } = window;
  const field = (label: string) => page.getByRole('textbox', { name: label, exact: true });

  await test.step('settings are checked, take effect, and are shared with the command line', async () => {
    await window.chooseMenuItem('show-settings');
    await field('Local clusters and models').fill('soon');
    await field('Proxy').fill(proxy.url.replace('//', '//me:hunter2@'));
    await window.button('Save').click();
    await expect(field('Local clusters and models')).toHaveAccessibleDescription(/Give a duration/);
    await expect(field('Local clusters and models')).toBeFocused();
    await window.capture('settings-refused');
    await field('Local clusters and models').fill('20m');
    await page.keyboard.press('Enter');
    await expect(field('Proxy')).toHaveValue(/me:\*+@/);
    await window.willPick(workstation.file('ca.pem', proxy.ca + '\n' + (await createCa('Corp')).cert));
    await window.button('Choose Extra certificate authorities').click();
    await expect(page.getByText('Slipway trusts Slipway test proxy, Corp.')).toBeVisible();
    await window.expectAccessible('settings');

    await app.evaluate((_electron, url) => fetch(url).then(() => undefined), proxy.origin);
    expect(proxy.requests).toHaveLength(1);
    expect((await workstation.ok('settings', 'set', 'theme', 'dark')).settings.timeout).toBe('20m');
    await expect(window.button(/Theme/)).toContainText('Dark');
    expect(await app.evaluate(({ nativeTheme }) => nativeTheme.shouldUseDarkColors)).toBe(true);
  });

  await test.step('a long run shows on the taskbar, and its end is announced', async () => {
    await app.evaluate(({ BrowserWindow, Notification }) => {
      const told: unknown[] = ((globalThis as any).told = []);
      const [main] = BrowserWindow.getAllWindows();
      main!.setProgressBar = (progress) => void told.push(progress);
      main!.isFocused = () => false;
      Notification.isSupported = () => true;
      Notification.prototype.show = function () {
        told.push(this.title);
      };
    });
    const waiting: ServerResponse[] = [];
    stranger.server.removeAllListeners('request').on('request', (_request, response) => waiting.push(response));
    const asked = once(stranger.server, 'request');
    const run = { request: { operation: 'add-model', ref: { target: { context: 'slow' }, model: 'shop' } } };
    expect(await page.evaluate(`slipway.call('run.start', ${JSON.stringify(run)})`)).toMatchObject({ ok: true });
    await asked;
    await app.evaluate(() => {
      const now = Date.now;
      Date.now = () => now() + 60_000;
    });
    stranger.server.on('request', (_request, response) => response.writeHead(401).end());
    for (const response of waiting) response.writeHead(401).end();
    const told = () => app.evaluate(() => (globalThis as any).told);
    await expect.poll(told).toContain('Adding the model shop failed');
    expect((await told()).slice(-3, -1)).toEqual([expect.closeTo(0.3, 0.3), -1]);
  });

  await test.step("the history has that run and the command line's, each with its log", async () => {
    await window.goTo('History');
    await workstation.ok('cluster', 'stop', 'demo');
    await expect(window.button('Stopping demo')).toBeVisible();
    await window.expectAccessible('history');
    await expect(window.toast('Adding the model shop failed')).toBeVisible();
    await window.button('Adding the model shop').click();
    await expect(window.toast('Adding the model shop failed')).toBeHidden();
    await expect(window.logs.lines).toContainText('Check your rights');
    await window.capture('past-run');
  });

  await test.step('help has the shortcuts, the versions and a support bundle', async () => {
    await window.chooseMenuItem('show-shortcuts');
    await expect(window.dialog('Keyboard shortcuts').dialog).toContainText('HistoryCtrl3');
    await window.capture('shortcuts');
    await window.chooseMenuItem('show-about');
    const about = window.dialog('About Slipway');
    await about.press('Copy versions');
    await expect.poll(() => window.clipboard()).toMatch(/Electron \d+.*^etcd v3.*^aws v2/ms);
    await window.expectAccessible('about');
    await about.press('Support bundle…');
    await window.willPick(workstation.file('bundle.zip'));
    await window.capture('support-bundle');
    await window.dialog('Save a support bundle').press('Save…');
    await expect(window.toast('Support bundle saved')).toBeVisible();
    expect(existsSync(workstation.file('bundle.zip'))).toBe(true);
  });

  await test.step('adding the cluster to the kubeconfig asks about a name that is taken', async () => {
    await window.goTo('demo');
    await window.button('Add to my kubeconfig').click();
    await expect(page.getByText('That name is taken')).toBeVisible();
    await page.keyboard.press('Enter');
    await expect(window.dialog(/kubeconfig/).dialog.getByRole('button', { name: 'Add' })).toBeDisabled();
    await window.capture('merge-clash');
    expect(readFileSync(kubeconfig, 'utf8')).toBe(theirs);
    await field('Context name').fill('mine');
    await window.dialog('Add demo to your kubeconfig').press('Add');
    await expect(window.toast('Your kubeconfig now has mine')).toBeVisible();
    await window.capture('merged');
    expect(readFileSync(kubeconfig, 'utf8')).toMatch(/^# mine\n.*client-key-data/s);
  });

  await test.step('a model on a stopped cluster offers to start it', async () => {
    const route = { screen: 'model', ref: { target: { cluster: 'demo' }, model: 'shop' } };
    await page.evaluate((state) => sessionStorage.setItem('route', JSON.stringify({ state, version: 0 })), { route });
    await page.reload();
    await expect(window.title).toHaveText('demo is stopped');
    await expect(window.button('Start demo')).toBeEnabled();
    await window.goTo('demo');
  });

  await test.step('a shortcut works, and the smallest window still holds a screen', async () => {
    await window.shrinkToMinimum();
    await window.capture('cluster-small');
    await app.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      webContents.sendInputEvent({ type: 'keyDown', keyCode: ',', modifiers: ['control'] });
    });
    await expect(window.title).toHaveText('Settings');
    await window.capture('settings-small');
  });

  await test.step('it opens again in its place and its theme', async () => {
    const exited = exitOf(app.process());
    await app.evaluate(({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0]!.setBounds(bounds), BOUNDS);
    await page.waitForFunction((width) => outerWidth === width, BOUNDS.width);
    await app.close();
    await exited;
    const again = (await openWindow()).app;
    expect(await again.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds())).toEqual(BOUNDS);
    expect(await again.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
  });
});
