import { expect, test } from './fixtures.ts';

test('the page is sandboxed, and reaches nothing but the contract', async ({ window, stranger }) => {
  const { app, page } = window;
  const url = `http://127.0.0.1:${stranger.port}/`;

  await test.step('it has no Node, and a bridge of two verbs', async () => {
    const preferences = await app.evaluate(({ BrowserWindow }) =>
      (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(await page.evaluate('[typeof require, typeof process, Object.keys(slipway)]')).toEqual([
      'undefined',
      'undefined',
      ['call', 'subscribe', 'drop'],
    ]);
  });

  await test.step('bad requests come back as failures', async () => {
    for (const request of [
      `'files.read', {}`,
      `'run.start', { request: { operation: 'stop', name: '../x' } }`,
      `'logs.save', { path: 'x' }`,
    ]) {
      expect(await page.evaluate(`slipway.call(${request})`)).toMatchObject({ failure: { code: 'bad-request' } });
    }
    const ref = `{ target: { kubeconfig: 'unpicked' }, model: 'shop' }`;
    expect(await page.evaluate(`slipway.call('relation.data', { ref: ${ref}, id: 1 })`)).toMatchObject({
      failure: { code: 'not-picked' },
    });
    expect(await page.evaluate(`new Promise((resolve) => slipway.subscribe('logs', {}, resolve))`)).toMatchObject({
      failure: { code: 'bad-request' },
    });
  });

  await test.step('inline script, the network, windows and permissions are refused', async () => {
    expect(window.errors).toEqual([]);
    const outcomes = await page.evaluate(async (target) => {
      const script = document.createElement('script');
      script.textContent = 'document.body.dataset.ran = "yes"';
      document.body.append(script);
      return {
        ran: document.body.dataset.ran,
        fetched: await fetch(target, { mode: 'no-cors' }).then(Boolean, () => false),
        opened: open(target),
        notifications: await Notification.requestPermission(),
      };
    }, url);
    expect(outcomes).toEqual({ ran: undefined, fetched: false, opened: null, notifications: 'denied' });
    await expect.poll(() => window.errors.join()).toMatch(/script-src.*Fetch API|script-src.*connect/s);
  });

  await test.step('it cannot navigate away', async () => {
    const prevented = await app.evaluate(({ BrowserWindow }, target) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      return new Promise((resolve) => {
        webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
        void webContents.executeJavaScript(`location.href = ${JSON.stringify(target)}`);
      });
    }, url);
    expect(prevented).toBe(true);
  });

  expect(stranger.requests).toEqual([]);
  window.errors.length = 0;
});

test('a second launch brings up the first window and exits', async ({ window, workstation }) => {
  const windows = () =>
    window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((w) => w.isVisible()));
  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.hide());
  expect(await workstation.launchAgain()).toContain('already open');
  await expect.poll(windows).toEqual([true]);
});
