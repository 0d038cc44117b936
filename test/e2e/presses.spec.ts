// Slips of the hand, on drafts and on clusters that are only records, so that nothing has to start.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordCluster } from '../support/recorded-cluster.ts';
import { expect, test } from './fixtures.ts';
import { clickTwice, enterTwice, secondClick } from './pages/presses.ts';
import type { Workstation } from './workstation.ts';

const NO_COUNTS = ['', '1.5', '1e3', '-1', '0x2', '1 2', '5001', '9'.repeat(30)];
const VSPHERE = {
  VSPHERE_SERVER: '127.0.0.1:1',
  VSPHERE_USERNAME: 'me',
  VSPHERE_TLS_THUMBPRINT: Array(32).fill('AB').join(':'),
  VSPHERE_DATACENTER: 'DC0',
  VSPHERE_TEMPLATE: 'ubuntu',
  VSPHERE_NETWORK: 'net',
  CONTROL_PLANE_ENDPOINT_IP: '127.0.0.1',
};

/** Its password is not stored, so a dialog that is sent asks for that, and goes no further. */
async function recordCloudCluster(workstation: Workstation, name: string, more: object = {}) {
  const answers = { platform: 'vsphere', workers: 1, variables: VSPHERE };
  const { folder } = await recordCluster(workstation.path, name, answers, { secrets: 'ask', ...more });
  return { runs: () => readdirSync(join(folder, 'runs')) };
}

test('no slip in the wizard skips a page, loses an answer or changes a number', async ({ workstation, openWindow }) => {
  workstation.forgetOwner();
  const window = await openWindow();
  const { wizard, page } = window;
  await window.home.newCluster();
  const name = wizard.field('Name');

  await test.step('a second press on Continue does not reach the next page', async () => {
    const slips = [
      () => wizard.continueButton.dblclick(),
      () => clickTwice(wizard.continueButton),
      () => wizard.continueButton.focus().then(() => enterTwice(page)),
    ];
    for (const slip of slips) {
      await slip();
      await expect(name).toBeFocused();
      // Once this has its answer, so has a Continue that came before it.
      await name.fill('Bad');
      await expect(name).toHaveAttribute('aria-invalid', 'true');
      await name.fill('');
      await expect(name).not.toHaveAttribute('aria-invalid');
      await wizard.backTo('Platform');
    }
  });

  await test.step('nor does one create the cluster', async () => {
    await wizard.continueTo('Details');
    await name.fill('slip');
    await wizard.continueTo('Checks');
    await expect(wizard.continueButton).toBeEnabled();
    await wizard.continueButton.focus();
    await page.keyboard.down('Enter');
    const create = window.button('Create cluster');
    await expect(create).toBeEnabled();
    await create.focus();
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    await secondClick(create);
    await wizard.backTo('Checks');
    await wizard.continueButton.dblclick({ delay: 50 });
    await expect(wizard.manifests).toContainText('name: slip');
    expect(workstation.clusterNames()).toEqual([]);
  });

  await test.step('arrow keys on Platform keep a cloud’s answers, and store no secret', async () => {
    const answers = { version: 1, name: 'loaded', platform: 'vsphere', workers: 1, variables: VSPHERE };
    await window.willPick(workstation.file('answers.yaml', JSON.stringify(answers)));
    await window.button('Load answers').click();
    await wizard.field('Password').fill('typed-secret');
    await wizard.backTo('Platform');
    await wizard.radio('vSphere').press('ArrowLeft');
    await expect(wizard.radio('vSphere')).not.toBeChecked();
    expect(await window.webStorage()).not.toContain('typed-secret');
    await page.keyboard.press('ArrowRight');
    await wizard.continueTo('Account');
    await expect(wizard.field('vCenter server')).toHaveValue(VSPHERE.VSPHERE_SERVER);
    await expect(wizard.field('Password')).toHaveValue('typed-secret');
  });

  await test.step('a count that cannot be read holds the page, even after Back', async () => {
    const toDetails = async () => {
      await wizard.continueButton.click();
      await window.button('Go on without connecting').click();
    };
    await toDetails();
    const workers = wizard.field('Workers');
    await workers.click();
    await page.keyboard.type('3');
    await expect(workers).toHaveAccessibleDescription(/^Creates 3 machines/);
    await page.keyboard.type('.5');
    await wizard.backTo('Account');
    await toDetails();
    await expect(workers).toHaveValue('3.5');
    await wizard.continueButton.click();
    await expect(workers).toBeFocused();
    await expect(workers).toHaveAccessibleDescription('Give a whole number from 0 to 5000.');
    await window.expectAccessible('wizard-counts');
  });

  await test.step('loading a file over a draft can be undone', async () => {
    await page.reload();
    await name.fill('edited');
    await window.button('Load answers').click();
    await window.capture('wizard-replaced');
    await window.toast('Your earlier answers are replaced').getByRole('button', { name: 'Undo' }).click();
    await expect(name).toHaveValue('edited');
  });
});

test('no slip in a cloud cluster’s dialogs starts a run', async ({ workstation, openWindow }) => {
  workstation.forgetOwner();
  const harbour = await recordCloudCluster(workstation, 'harbour');
  await recordCloudCluster(workstation, 'away', { phase: 'moved', movedTo: 'itself' });
  await recordCloudCluster(workstation, 'spared', { phase: 'deleting' });
  const window = await openWindow();
  const { page } = window;
  const secrets = window.dialog(/^Secrets for/);
  // No single click carries on with a delete that was stopped.
  await expect(window.home.row('spared').getByRole('button')).toHaveText(['Delete', 'Open']);
  await window.capture('delete-unfinished');
  await window.home.press('Open', 'harbour');

  await test.step('Scale', async () => {
    const scale = window.dialog('Scale harbour');
    const workers = scale.field('Workers');
    const button = scale.dialog.getByRole('button', { name: 'Scale' });
    await window.button('Scale').dblclick();
    await expect(workers).toBeFocused();
    await expect(button).toBeDisabled();
    await page.keyboard.type('3');
    await expect(workers).toHaveValue('3');
    await expect(workers).toHaveAccessibleDescription(/^Adds 2 machines/);
    await scale.dialog.getByRole('button', { name: 'Increase Workers' }).dblclick();
    await workers.press('ArrowDown');
    await expect(workers).toHaveValue('4');
    await window.expectAccessible('scale-up');

    // With something else to change, so that only the field itself holds the form.
    await scale.field('Control planes').fill('3');
    for (const text of NO_COUNTS) {
      await workers.selectText();
      await page.keyboard.press('Backspace');
      await page.keyboard.type(text);
      await page.keyboard.press('Enter');
      await expect(workers).toHaveValue(text);
      await expect(workers).toHaveAccessibleDescription('Give a whole number from 0 to 5000.');
    }
    await window.capture('scale-unreadable');

    await workers.fill('0');
    await page.keyboard.press('Enter');
    await expect(workers).toHaveAccessibleDescription('Drains and deletes 1 machine.');
    await expect(button).toBeDisabled();
    await window.expectAccessible('scale-to-none');
    await scale.field('Type harbour to confirm').fill('harbour');
    await secondClick(button);
    await expect(button).toBeEnabled();
    await expect(secrets.dialog).toBeHidden();

    await button.dblclick();
    await secrets.press('Continue');
    await expect(secrets.field('Password')).toHaveAccessibleDescription('The run needs this.');
    await window.capture('secrets-empty');
    await secrets.press('Cancel');
    await scale.press('Cancel');
  });

  await test.step('Upgrade', async () => {
    const upgrade = window.dialog('Upgrade harbour');
    await window.button('Upgrade').click();
    await expect(upgrade.dialog).toContainText('replaces its 2 machines');
    await upgrade.press('Upgrade');
    await expect(upgrade.alert).toHaveText([/^Give a version/, /holds the new version/]);
    await window.capture('upgrade-empty');
    await upgrade.press('Cancel');
  });

  await test.step('Move', async () => {
    const move = window.dialog('Move harbour');
    await window.button('More for harbour').click();
    await page.getByRole('menuitem', { name: 'Move' }).dblclick();
    await expect(move.dialog.getByRole('radio')).toHaveCount(3);
    await expect(move.dialog.getByRole('radio', { checked: true })).toHaveCount(0);
    await expect(move.dialog.getByRole('button', { name: 'Move' })).toBeDisabled();
    await window.capture('move-unchosen');

    const contexts = `current-context: a
clusters: [{name: c, cluster: {server: 'https://127.0.0.1:1'}}]
contexts: [{name: a, context: {cluster: c}}, {name: b, context: {cluster: c}}]`;
    await window.willPick(workstation.file('managers', contexts));
    await move.dialog.getByText('To a management cluster').click();
    await move.press('Open a kubeconfig');
    await expect(move.dialog.getByRole('button', { name: /Management cluster/ })).toContainText('Choose one');
    await move.press('Move');
    await expect(move.alert).toHaveText('Choose the cluster that is to manage it.');
    await window.expectAccessible('move-target');
    await move.press('Cancel');
    expect(harbour.runs()).toEqual([]);
  });

  await test.step('Take it back, and Restore', async () => {
    await window.goTo('away');
    await window.button('Manage it here again').focus();
    await enterTwice(page);
    const back = window.dialog('Manage away here again');
    await secondClick(back.dialog.getByRole('button', { name: 'Take it back' }));
    await window.capture('take-back');
    await back.press('Cancel');
    await expect(secrets.dialog).toBeHidden();

    await window.chooseMenuItem('restore');
    const restore = window.dialog('Restore a backup');
    await restore.press('Restore');
    await expect(restore.alert).toHaveText([/^Choose the file/, /^Give the passphrase/]);
    await window.capture('restore-empty');
    await restore.press('Cancel');
  });

  await test.step('typed settings and a damaged file outlast one click', async () => {
    await window.goTo('Settings');
    const limit = page.getByRole('textbox', { name: 'Local clusters and models' });
    await limit.fill('20m');
    await window.button('Discard').click();
    await expect(limit).toHaveValue('');
    await window.toast('Your changes are discarded').getByRole('button', { name: 'Undo' }).click();
    await expect(limit).toHaveValue('20m');

    const file = join(workstation.path, 'settings.json');
    writeFileSync(file, '{');
    await window.button('Go back to the defaults').dblclick();
    const reset = window.dialog('Go back to the defaults?');
    await expect(reset.dialog).toBeVisible();
    await window.capture('settings-reset');
    expect(existsSync(file)).toBe(true);
    await reset.press('Delete the file');
    await expect(limit).toBeVisible();
    expect(existsSync(file)).toBe(false);
  });
});

test('leaving a model’s wizard can be undone', async ({ workstation, openWindow }) => {
  const kubeconfig = `clusters: [{name: c, cluster: {server: 'https://127.0.0.1:1'}}]
contexts: [{name: far, context: {cluster: c}}]`;
  workstation.forgetOwner({ KUBECONFIG: workstation.file('config', kubeconfig) });
  const window = await openWindow();
  const name = window.wizard.field('Name');
  await window.chooseMenuItem('add-model');
  await window.wizard.choose('far');
  await window.button('Continue').dblclick();
  await name.fill('shop');
  await window.goTo('History');
  await window.toast('Your answers are discarded').getByRole('button', { name: 'Undo' }).click();
  await expect(name).toHaveValue('shop');
});
