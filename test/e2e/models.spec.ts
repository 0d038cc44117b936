import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { AGENT_VERSION, baseImage, LOCAL_REPOSITORY } from '../../shared/common/models/agent-image.ts';
import { loadAgentVersion } from '../support/models/agent-images.ts';
import { LoopbackStore } from '../support/models/charmhub.ts';
import { writeCharm } from '../support/models/charms.ts';
import { provideSharedCluster } from '../support/shared-cluster.ts';
import { expect, test } from './fixtures.ts';
import { ModelPage } from './pages/model-page.ts';
import { RUN_LIMIT } from './pages/run-page.ts';
import { Workstation } from './workstation.ts';

const HELLO = resolve(import.meta.dirname, '../../assets/charms/hello');
const DB = resolve(import.meta.dirname, '../../assets/charms/db');
const NEXT_VERSION = '99.0.0';

// The journeys use one cluster, which also spares the later ones the loading of images.
let workstation: Workstation;
test.beforeAll(async () => {
  test.setTimeout(300_000);
  workstation = new Workstation(process.env.SLIPWAY_TEST_CLUSTER);
  await provideSharedCluster(workstation);
});
// Not after each, which would come before a failure's screenshot.
test.beforeEach(() => workstation.closeWindows());
test.afterAll(async () => {
  test.setTimeout(120_000);
  await workstation[Symbol.asyncDispose]();
});

test('from a cluster to an upgraded charm in real pods, and back', async ({ openWindow }) => {
  test.setTimeout(1_200_000);
  const window = await openWindow(workstation);
  const { page } = window;
  const model = new ModelPage(page);

  await test.step('add a model', async () => {
    await window.goTo('demo');
    await window.button('Show models').click();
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
    await model.field('Units').fill('1e1');
    await page.keyboard.press('Enter');
    await expect(model.field('Units')).toHaveAccessibleDescription(/^Give a whole number/);
    await model.field('Units').fill('1');
    await window.button('Cancel').click();
    await window.toast('Your answers are discarded').getByRole('button', { name: 'Undo' }).click();
    await window.button('Continue').dblclick({ delay: 100 });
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
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Enter');
    await expect(model.dialog.getByRole('alert')).toContainText('whole number');
    await model.answer('Cancel');
    await window.button('Scale').dblclick();
    await model.field('Units').pressSequentially('2');
    await expect(model.field('Units')).toHaveAccessibleDescription('Adds 1 unit.');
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
    await loadAgentVersion(workstation, NEXT_VERSION);
    await model.chooseMore('hello', 'Upgrade operator');
    await model.field('Version').fill(NEXT_VERSION);
    await model.choose('shop');
    await page.keyboard.press('ArrowRight');
    await expect(model.field('Version')).toHaveValue(NEXT_VERSION);
    await window.expectAccessible('upgrade-version');
    await window.button('Show plan').dblclick({ delay: 100 });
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

    await model.chooseMore('this model', 'Remove model');
    await model.field('Type shop to confirm').fill('shop');
    await model.answer('Remove model');
    await model.expectOutcome('The model shop is removed');
    await window.button('Back to models').click();
    await expect(model.main).toContainText('No models on demo yet');
  });
});

test('a web application is related to its database on the map, and opened', async ({ openWindow }) => {
  test.setTimeout(1_200_000);
  await using store = await LoopbackStore.start();
  workstation.env.SLIPWAY_CHARMHUB_URL = store.url;
  // The example, with a second endpoint that fits web's.
  const db = workstation.file('db');
  cpSync(DB, db, { recursive: true });
  const metadata = readFileSync(join(db, 'charmcraft.yaml'), 'utf8');
  writeFileSync(join(db, 'charmcraft.yaml'), metadata.replace('provides:', '$&\n  archive: { interface: counter }'));
  await Promise.all([
    store.publish({ folder: db, channel: 'latest/stable' }),
    workstation.ok('model', 'add', 'site', '--cluster', 'demo'),
  ]);
  const window = await openWindow(workstation);
  const { page } = window;
  const model = new ModelPage(page);

  await test.step('deploy the example web, and db from Charmhub while that starts', async () => {
    await window.chooseMenuItem('show-models');
    await window.button('Open site').click();
    await window.button('Deploy a charm').click();
    await model.choose('web');
    await window.button('Continue').click();
    await model.field('title').fill('Ahoy <there>');
    await page.keyboard.press('Enter');
    await window.button('Deploy').click();
    await expect(window.title).toHaveText('Deploying web');
    await window.goTo('site');

    await window.button('Deploy a charm').click();
    await model.openTab('Charmhub');
    await model.field('Search Charmhub').fill('db');
    await page.keyboard.press('Enter');
    await model.choose('db');
    await expect(window.button(/Channel of db/)).toContainText('latest/stable');
    await window.expectAccessible('deploy-charmhub');
    await window.button('Continue').click();
    await model.field('Size of data').fill('1M');
    await page.keyboard.press('Enter');
    await expect(model.main.getByRole('alert')).toContainText('at least 16M');
    await window.expectAccessible('deploy-storage');
    await model.field('Size of data').fill('32M');
    await page.keyboard.press('Enter');
    await expect(model.command).toContainText(/ch:db db --channel latest\/stable --revision \d+ --storage data=32M/);
    await window.capture('deploy-review-charmhub');
    await window.button('Deploy').click();
    await model.expectOutcome('db is deployed');
    await window.button('Open model').click();
    await model.expectSettled();
    await expect(model.row('web/0')).toContainText('with no database');
    await expect(model.row('data of db/0')).toContainText(/Bound.*32Mi/);
  });

  await test.step('of several actions, none is chosen for the user', async () => {
    await model.region('db').getByRole('button', { name: 'Run action' }).dblclick();
    await model.answer('Run');
    await expect(model.dialog.getByRole('alert')).toHaveText('Choose the action to run.');
    await window.capture('action-unchosen');
    await model.answer('Cancel');
  });

  await test.step('relate them with the keyboard, choosing between two endpoints', async () => {
    await model.openTab('Relations');
    await window.tabTo(model.node('db'));
    await page.keyboard.press('Enter');
    await expect(model.node('web')).toHaveAccessibleName(/can be related$/);
    await window.expectAccessible('map-picking');
    await window.tabTo(model.node('web'));
    await page.keyboard.press('Enter');
    await expect(model.dialog.getByRole('radio')).toHaveCount(2);
    await expect(model.dialog.getByRole('button', { name: 'Relate' })).toBeDisabled();
    await model.choose('web:database → db:database');
    await window.expectAccessible('relate');
    await model.answer('Relate');
    await model.expectSettled();
    await expect.soft(model.node('web')).toBeFocused();
  });

  await test.step('the data shows, but the page never gets the secret', async () => {
    const data = model.region('Data of db');
    await expect(data).toContainText('db-0.db-endpoints.site.svc:7070');
    await expect(data).toContainText(/secret-id\W+Masked/);
    expect(await page.content()).not.toMatch(/secret:\S{20}/);
    await window.expectAccessible('map');
    await model.region('Map').getByRole('button', { name: 'Peers of db' }).click();
    await expect(data).toContainText('db:cluster');
  });

  await test.step('open web, which has its password from db', async () => {
    await model.openTab('Applications');
    await window.button('Open web').click();
    const address = model.main.getByRole('group', { name: 'Address of web' });
    await expect(address).toContainText('port 8080 of web-0');
    await page.reload();
    const url = (await address.locator('code').textContent())!;
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    const served = await (await fetch(url)).text();
    expect(served).toContain('Ahoy &lt;there&gt;');
    expect(served).toContain('db/0 accepted password 1');
    await window.expectAccessible('model-open');
    expect(await window.browsedBy(() => address.getByRole('button', { name: 'Show in browser' }).click())).toBe(url);
    await address.getByRole('button', { name: 'Stop' }).click();
    await expect(address).toBeHidden();
    await expect(fetch(url)).rejects.toThrow('fetch failed');
  });

  await test.step('export the model, unrelate, and have the bundle put the relation back', async () => {
    const bundle = workstation.file('site.yaml');
    await window.willPick(bundle);
    await model.chooseMore('this model', 'Export as a bundle');
    await expect(model.dialog).toContainText('2 applications and 1 relation');
    await window.expectAccessible('export');
    await model.answer('Save bundle');
    await expect(model.dialog).toBeHidden();

    await model.openTab('Relations');
    await window.button('Unrelate').click();
    await window.capture('unrelate');
    await model.answer('Unrelate');
    await model.expectSettled();
    await expect(model.region('Relation data')).toBeHidden();

    await window.button('Deploy a charm').click();
    await window.button('Choose file').click();
    await window.button('Continue').dblclick({ delay: 100 });
    await expect(model.row('web')).toContainText('Already there');
    await expect(model.region('Relations')).toContainText('New');
    await window.expectAccessible('bundle-review');
    await window.button('Deploy').click();
    await model.expectOutcome('site.yaml is deployed');
    await expect(model.row('web/0')).toContainText('with db');
    await window.capture('bundle-deployed');
    await window.button('Open model').click();
  });

  await test.step('a tick to destroy volumes holds only for the number that it was made for', async () => {
    await model.region('db').getByRole('button', { name: 'Scale' }).click();
    await model.field('Units').fill('0');
    await expect(model.dialog).toContainText(/volumes are kept.*db-data-\w{8}-db-0/);
    await model.dialog.getByText('Destroy their volumes').click();
    await expect(model.dialog).toContainText(/volumes are destroyed.*db-data-\w{8}-db-0/);
    await expect(model.dialog.getByRole('button', { name: 'Scale', exact: true })).toBeDisabled();
    await window.expectAccessible('scale-destroy');
    await model.field('Units').fill('');
    await model.field('Units').fill('0');
    await expect(model.dialog.getByRole('checkbox')).not.toBeChecked();
    await model.answer('Cancel');
  });

  await test.step('remove db, which keeps its volume', async () => {
    await model.chooseMore('db', 'Remove');
    await model.field('Type db to confirm').fill('db');
    await expect(model.dialog).toContainText(/volumes are kept.*db-data-\w{8}-db-0/);
    await window.expectAccessible('remove-keeping');
    await model.answer('Remove application');
    await model.expectSettled();
    await expect(model.region('db')).toBeHidden();
    await expect(model.row('web/0')).toContainText('with no database');
    await expect(model.region('Kept volumes')).toContainText(/data of db\/0.*Kept.*32Mi/);
    await window.capture('kept-volumes');
    expect(await workstation.kubectl('demo')('-n', 'site', 'get', 'pvc', '-o', 'name')).toContain('db-0');
  });

  await test.step('the model does not go until the user has chosen for its volume', async () => {
    await workstation.kubectl('demo')('-n', 'site', 'create', 'configmap', 'notes');
    await model.chooseMore('this model', 'Remove model');
    await model.field('Type site to confirm').fill('site');
    await expect(model.dialog).toContainText(/db-data-\w{8}-db-0/);
    await expect(model.dialog.getByRole('button', { name: 'Remove model' })).toBeDisabled();
    await window.capture('remove-model-unchosen');
    await model.choose('Destroy them');
    await expect(model.dialog).toContainText('ConfigMap "notes"');
    await expect(model.dialog.getByRole('button', { name: 'Remove model' })).toBeEnabled();
    await window.expectAccessible('remove-model-destroying');
    await model.answer('Keep model');
  });

  await test.step('destroy the kept volume by its name', async () => {
    await model
      .region('Kept volumes')
      .getByRole('button', { name: /^Destroy/ })
      .dblclick();
    await expect(model.dialog.getByRole('button', { name: 'Destroy volume' })).toBeDisabled();
    await model.field('Type').fill('db-data-6bf8eff6-db-0');
    await window.expectAccessible('remove-volume');
    await model.answer('Destroy volume');
    await model.expectSettled();
    await expect(model.region('Kept volumes')).toBeHidden();
    expect(await workstation.kubectl('demo')('-n', 'site', 'get', 'pvc', '-o', 'name')).not.toContain('db-0');
  });
});

test('a charm gets a picked file and a base image, and a relation that will not end is forced', async ({
  openWindow,
}) => {
  test.setTimeout(600_000);
  const charm = writeCharm(workstation.file('clinger'), {
    'metadata.yaml':
      'name: clinger\nrequires: {in: x}\nprovides: {out: x}\nresources: {motto: {type: file, filename: m}}',
    dispatch: `#!/bin/sh
case $JUJU_DISPATCH_PATH in
*/in-relation-broken) exit 1 ;;
*/config-changed) status-set active "$(cat "$(resource-get motto)") on $(python3 -V)" ;;
esac`,
  });
  const inYard = ['-m', 'yard', '--cluster', 'demo'];
  const motto = workstation.file('my motto.txt', 'Hold fast');
  await workstation.ok('model', 'add', 'yard', '--cluster', 'demo');
  const oldest = ['--base-image', baseImage(LOCAL_REPOSITORY, '3.8')];
  await workstation.ok('app', 'deploy', charm, 'other', '--resource', `motto=${motto}`, ...oldest, ...inYard);
  const window = await openWindow(workstation);
  const model = new ModelPage(window.page);

  await window.chooseMenuItem('show-models');
  await window.button('Open yard').click();
  await window.button('Deploy a charm').click();
  await window.willPick(charm);
  await window.button('Choose folder').click();
  await window.button('Continue').click();
  await window.willPick(motto);
  await window.button('Choose motto').click();
  await expect(model.field('motto')).toHaveValue('…/my motto.txt');
  await model.field('Base image').fill(oldest[1]);
  await window.expectAccessible('deploy-file-resource');
  await window.button('Continue').click();
  await window.button('Deploy').click();
  await model.expectOutcome('clinger is deployed');
  await expect(model.row('clinger/0')).toContainText('Hold fast on Python 3.8');
  await window.button('Open model').click();

  await workstation.ok('app', 'relate', 'clinger:in', 'other:out', ...inYard);
  await model.openTab('Relations');
  await window.button('Unrelate').click();
  await model.answer('Unrelate');
  await expect(model.region('Relation data')).toContainText('Ending');
  await window.capture('unrelate-stuck');
  await window.button('Unrelate').click();
  await model.dialog.getByText('Force').click();
  await window.expectAccessible('unrelate-force');
  await model.answer('Unrelate');
  await expect(model.region('Relation data')).toBeHidden(RUN_LIMIT);
});
