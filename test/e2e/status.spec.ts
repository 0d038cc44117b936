import { readFileSync } from 'node:fs';
import { plainCharm } from '../support/models/status-charms.ts';
import { expect, test } from './fixtures.ts';
import { ModelPage } from './pages/model-page.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

test('no screen stays green over what has failed, frozen or gone', async ({ workstation, openWindow }) => {
  test.setTimeout(480_000);
  const MODEL = ['-m', 'shop', '--cluster', 'demo'];
  await workstation.ok('cluster', 'create', 'demo');
  await workstation.ok('model', 'add', 'shop', '--cluster', 'demo');
  await workstation.ok('app', 'deploy', plainCharm(workstation), '--no-retry-hooks', ...MODEL);
  const window = await openWindow();
  const model = new ModelPage(window.page);

  await test.step('the list follows an application into error', async () => {
    await window.goTo('Models');
    const row = model.main.getByRole('listitem', { name: 'shop' });
    await expect(row).toContainText('Ready');
    await workstation.run('app', 'config', 'plain', 'act=fail', ...MODEL);
    await expect(row).toContainText('1 application in error');
    await window.expectAccessible('status-list');
    await window.button('Open shop').click();
  });

  await test.step('a unit without its pod is lost', async () => {
    await workstation.kubectl('demo')('scale', '-n', 'shop', 'statefulset', 'plain', '--replicas=0');
    await expect(model.row('plain/0')).toContainText(/Waiting.*Lost.*its pod is gone/, RUN_LIMIT);
    await window.expectAccessible('status-lost');
  });

  await test.step('nothing is known of a frozen cluster', async () => {
    const { pid } = JSON.parse(
      readFileSync(workstation.inCluster('demo', 'machines/default.demo/process.json'), 'utf8'),
    );
    process.kill(-pid, 'SIGSTOP');
    try {
      await expect(model.main).toContainText('Not answering', RUN_LIMIT);
      await window.capture('status-frozen-model');
      await window.goTo('demo Degraded');
      await model.openTab('Last run');
      await expect(model.region('Conditions')).toContainText('The cluster does not answer', RUN_LIMIT);
      await expect(model.region('Conditions')).not.toContainText('Available');
      await window.expectAccessible('status-frozen-cluster');
    } finally {
      process.kill(-pid, 'SIGCONT');
    }
  });

  await test.step("a deleted cluster's model page goes", async () => {
    await window.goTo('shop on demo');
    await expect(window.title).toHaveText('shop', RUN_LIMIT);
    await workstation.ok('cluster', 'delete', 'demo', '--yes');
    await expect(window.title).toHaveText('demo is deleted');
    await window.expectAccessible('status-deleted');
  });
});
