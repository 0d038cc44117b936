import { once } from 'node:events';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordCluster } from '../support/recorded-cluster.ts';
import { expect, test } from './fixtures.ts';
import { RUN_LIMIT } from './pages/run-page.ts';
import { exitOf } from './workstation.ts';

test('Cancel leaves nothing running, and Resume finishes through a reload', async ({ window, workstation }) => {
  const run = await (await window.home.newCluster()).createWithDefaults('paused');
  await expect(run.process('etcd')).toBeVisible(RUN_LIMIT);
  await run.cancelButton.click();
  await run.expectOutcome('Creating paused was cancelled');
  expect(workstation.clusterProcesses()).toEqual([]);
  await window.expectAccessible('cancelled');

  await window.goTo('Clusters');
  await expect(window.home.row('paused')).toContainText('Interrupted');
  await window.home.press('Resume', 'paused');
  await expect(run.cancelButton).toBeVisible();
  await window.page.reload();
  await expect(window.title).toHaveText('Creating paused');
  await expect(run.cancelButton).toBeVisible();
  await run.expectOutcome('paused is ready');
});

test('a failure shows its step, cause and remedy, and Retry finishes', async ({ window, stranger }) => {
  stranger.server.close();
  const wizard = await window.home.newCluster();
  await wizard.continueTo('Details');
  await wizard.field('Name').fill('unlucky');
  await wizard.choose('No nodes');
  await wizard.toggleAdvanced();
  await wizard.field('API server port').fill(String(stranger.port));
  await wizard.continueTo('Checks');
  await wizard.continueTo('Review');
  const takePort = () => once(stranger.server.listen(stranger.port, '127.0.0.1'), 'listening');

  // The engine repeats the checks, so a port that is taken after the wizard's own is refused before any run.
  await takePort();
  await wizard.create();
  await expect(wizard.alert).toContainText(String(stranger.port));
  stranger.server.close();
  const run = await wizard.create();
  await run.cancelButton.click();
  await run.expectOutcome('Creating unlucky was cancelled');

  await takePort();
  await window.goTo('Clusters');
  await window.home.press('Resume', 'unlucky');
  await run.expectOutcome('Creating unlucky failed');
  await expect(run.failure.getByRole('term')).toContainText(['Step', 'Cause', 'Remedy']);
  await expect(run.failure).toContainText(String(stranger.port));
  await expect(run.steps.getByRole('img', { name: 'Failed' })).toBeVisible();
  await window.expectAccessible('failed');

  stranger.server.close();
  await run.tryAgain('Retry');
  await run.expectOutcome('unlucky is ready');
});

test('closing mid-run asks first, and cleans up before it quits', async ({ window, workstation, openWindow }) => {
  const process = window.app.process();
  const run = await (await window.home.newCluster()).createWithDefaults('halfway');
  await expect(run.process('etcd')).toBeVisible(RUN_LIMIT);

  expect(await window.closeAndAnswer('Keep Working')).toContain('Creating halfway');
  await expect(window.page.getByText('In progress', { exact: true })).toBeVisible();

  await window.closeAndAnswer('Cancel and Quit');
  expect(await exitOf(process)).toBe(0);
  expect(workstation.clusterProcesses()).toEqual([]);

  const reopened = await openWindow();
  await reopened.home.press('Open', 'halfway');
  await reopened.run.expectOutcome('Creating halfway was cancelled');
});

test('SIGTERM cancels a run without asking', async ({ window, workstation, openWindow }) => {
  const process = window.app.process();
  const run = await (await window.home.newCluster()).createWithDefaults('signalled');
  await expect(run.process('etcd')).toBeVisible(RUN_LIMIT);
  process.kill('SIGTERM');
  expect(await exitOf(process)).toBe(0);
  expect(workstation.clusterProcesses()).toEqual([]);

  const reopened = await openWindow();
  await reopened.home.press('Open', 'signalled');
  await reopened.run.expectOutcome('Creating signalled was cancelled');
});

test('a run carries on through a crash of the page', async ({ window }) => {
  await (await window.home.newCluster()).createWithDefaults('sturdy');
  // Playwright gives up on a page that has crashed, so the rest goes through the main process.
  await window.app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const reloaded = new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await reloaded;
  });
  const title = () =>
    window.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]!.webContents.executeJavaScript(`document.querySelector('h1')?.textContent`),
    );
  await expect.poll(title, RUN_LIMIT).toBe('sturdy is ready');
});

test('after kill -9 of the app, it opens again and Delete finishes the job', async ({
  window,
  workstation,
  openWindow,
}) => {
  const process = window.app.process();
  const run = await (await window.home.newCluster()).createWithDefaults('killed');
  for (const name of ['node/etcd', 'cluster-api']) await expect(run.process(name)).toBeVisible(RUN_LIMIT);
  process.kill('SIGKILL');
  await exitOf(process);

  const reopened = await openWindow();
  await reopened.home.press('Open', 'killed');
  await reopened.run.expectOutcome('Creating killed was interrupted');
  await expect(reopened.run.process('cluster-api')).toContainText('Stopped');
  await reopened.goTo('Clusters');
  await (await reopened.home.askToDelete('killed')).confirm();
  await expect(reopened.home.welcome).toBeVisible(RUN_LIMIT);
  await expect.poll(() => workstation.clusterProcesses()).toEqual([]);
});

test('a damaged cluster is listed, explained and can be deleted', async ({ workstation, openWindow }) => {
  const folder = join(workstation.path, 'clusters/damaged');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'cluster.json'), '{ cut sho');

  const window = await openWindow();
  await expect(window.home.row('damaged')).toContainText('Unreadable');
  await window.home.press('Open', 'damaged');
  await expect(window.page.getByRole('alert')).toContainText('cluster.json');
  await window.expectAccessible('unreadable');

  await window.goTo('Clusters');
  await (await window.home.askToDelete('damaged')).confirm();
  await expect(window.home.welcome).toBeVisible();
  expect(workstation.clusterNames()).toEqual([]);
});

test('a dialog goes with its cluster, and a page that is left does not come back', async ({
  workstation,
  openWindow,
}) => {
  workstation.forgetOwner();
  const { folder } = await recordCluster(workstation.path, 'far', { platform: 'vsphere' });
  const window = await openWindow();
  await window.home.press('Open', 'far');
  await window.button('Scale').click();
  await expect(window.dialog('Scale far').dialog).toBeVisible();
  renameSync(folder, workstation.file('far'));
  await expect(window.title).toHaveText('far is deleted');
  renameSync(workstation.file('far'), folder);
  await expect(window.title).toHaveText('far');
  await expect(window.dialog('Scale far').dialog).toBeHidden();

  await window.goTo('New cluster');
  await window.wizard.continueTo('Details');
  await window.wizard.field('Name').fill('hasty');
  // In one turn of the page, so that Cancel comes before the engine's verdict.
  await window.button('Cancel').evaluate((cancel: HTMLButtonElement) => {
    cancel.form!.requestSubmit();
    cancel.click();
  });
  await expect(window.home.row('far')).toBeVisible();
  await window.goTo('New cluster');
  await expect(window.wizard.heading('Platform')).toBeVisible();
});
