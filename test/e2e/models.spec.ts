import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { AGENT_VERSION } from '../../shared/models/agent-image.ts';
import { loadAgentVersion } from '../support/agent-images.ts';
import { expect, test } from './fixtures.ts';
import { ModelPage } from './pages/model-page.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

const HELLO = resolve(import.meta.dirname, '../../assets/charms/hello');
const NEXT_VERSION = '99.0.0';

test('from a cluster to an upgraded charm in real pods, and back', async ({ workstation, openWindow }) => {
  test.setTimeout(1_200_000);
  await workstation.ok('cluster', 'create', 'demo');
  const window = await openWindow();
  const { page } = window;
  const model = new ModelPage(page);

  await test.step('add a model', async () => {
    await window.chooseMenuItem('show-models');
    await expect(model.main).toContainText('No models on demo yet');
    await window.expectAccessible('models-empty');
    await window.button('Add model').click();
    await expect(model.main.getByRole('radio', { name: /^demo .*https:/ })).toBeChecked();
    await window.expectAccessible('model-cluster');
    await window.button('Continue').click();
    await model.field('Name').fill('Shop');
    await page.keyboard.press('Enter');
    await expect(model.main.getByRole('alert')).toContainText('lower-case');
    await window.expectAccessible('model-details');
    await model.field('Name').fill('shop');
    await page.keyboard.press('Enter');
    await expect(model.command).toHaveText('slipway model add shop --cluster demo');
    await window.expectAccessible('model-review');
    await window.button('Add model').click();
    await model.expectOutcome('The model shop is ready');
    await window.expectAccessible('model-added');
  });

  await test.step('drop a charm on the wizard, and see its unit become active', async () => {
    await window.button('Deploy a charm').click();
    await expect(model.main.getByRole('radio', { name: /^keeper/ })).toBeAttached();
    const broken = workstation.file('broken.charm');
    writeFileSync(broken, 'not an archive');
    const unpicked = await page.evaluate(`slipway.call('charm.read', ${JSON.stringify({ path: broken })})`);
    expect(unpicked).toMatchObject({ failure: { code: 'not-picked' } });
    await model.drop(broken);
    await expect(model.main.getByRole('alert')).toContainText(/zip|archive/i);
    await model.drop(HELLO);
    await expect(model.main.getByRole('status')).toContainText('3 options');
    await window.expectAccessible('deploy-charm');

    await window.button('Continue').click();
    await model.field('greeting').fill('Ahoy there');
    await model.field('port').fill('eighty');
    await window.button('Continue').click();
    await expect(model.field('port')).toBeFocused();
    await expect(model.main.getByRole('alert')).toContainText('whole number');
    await window.expectAccessible('deploy-settings');
    await model.field('port').fill('8080');
    await page.keyboard.press('Enter');
    await expect(model.command).toContainText("hello --config 'greeting=Ahoy there' --model shop --cluster demo");
    await window.expectAccessible('deploy-review');

    await window.button('Deploy').click();
    await expect(window.title).toHaveText('Deploying hello');
    await page.reload();
    await model.expectOutcome('hello is deployed');
    await expect(model.row('hello/0')).toContainText(/Leader.*Active/);
    await window.expectAccessible('deployed');
    await window.button('Open model').click();
  });

  await test.step('configure and scale', async () => {
    await window.tabTo(window.button('Configure'));
    await page.keyboard.press('Enter');
    await expect(model.field('greeting')).toHaveValue('Ahoy there');
    await model.field('port').fill('9090');
    await window.expectAccessible('configure');
    await model.answer('Apply');
    await model.expectSettled();
    await expect(model.row('hello/0')).toContainText('serving on port 9090');

    await window.button('Scale').click();
    await model.field('Units').fill('2');
    await window.expectAccessible('scale');
    await page.keyboard.press('Enter');
    await model.expectSettled();
    await expect(model.row('hello/1')).toContainText('Active');
    await window.expectAccessible('model');
  });

  await test.step('run an action', async () => {
    await window.button('Run action').click();
    await model.field('times').fill('11');
    await expect(model.dialog.getByRole('alert')).toContainText('10');
    await model.field('times').fill('2');
    await model.answer('Run');
    await expect(model.row('page')).toContainText('Ahoy there', RUN_LIMIT);
    await expect(model.region('Output')).toContainText('fetching, 2 of 2');
    await window.expectAccessible('action');
    await model.answer('Close');
  });

  await test.step('read the hook history and the logs', async () => {
    await model.openTab('Hook history');
    await expect(model.row('install')).toHaveCount(2);
    await expect(model.row('action:fetch')).toContainText('Done');
    await window.expectAccessible('hooks');
    await model.openTab('Logs');
    await model.region('Logs').getByRole('searchbox').fill('config-changed');
    await expect(model.region('Logs')).toContainText('hello/1');
    await window.expectAccessible('model-logs');
    await model.openTab('Applications');
  });

  await test.step('upgrade the operator', async () => {
    await loadAgentVersion(workstation, 'demo', NEXT_VERSION);
    await model.chooseMore('hello', 'Upgrade operator');
    await model.field('Version').fill(NEXT_VERSION);
    await window.expectAccessible('upgrade-version');
    await window.button('Show plan').click();
    const changes = model.region('Changes, in order').getByRole('listitem');
    await expect(changes).toContainText(['Deployment hello', 'StatefulSet hello-operator']);
    await expect(changes.last()).toContainText(`jujud-operator:${AGENT_VERSION}`);
    await window.expectAccessible('upgrade-plan');
    await window.button('Upgrade').click();
    await model.expectOutcome('The operator of hello is upgraded');
    await window.button('Open model').click();
    await model.openTab('Operators');
    await expect(model.region('Dependency engine of hello')).toContainText(`Agent ${NEXT_VERSION}`, RUN_LIMIT);
    await window.expectAccessible('operators');
    await model.openTab('Applications');
  });

  await test.step('remove the application, then the model', async () => {
    await model.chooseMore('hello', 'Remove');
    await expect(model.dialog.getByRole('button', { name: 'Remove application' })).toBeDisabled();
    await model.field('Type hello to confirm').fill('hello');
    await window.expectAccessible('remove-application');
    await model.answer('Remove application');
    await model.expectSettled();
    await expect(model.main).toContainText('No applications yet');

    await window.button('Remove model').click();
    await model.field('Type shop to confirm').fill('shop');
    await model.answer('Remove model');
    await model.expectOutcome('The model shop is removed');
    await window.button('Back to models').click();
    await expect(model.main).toContainText('No models on demo yet');
  });
});
