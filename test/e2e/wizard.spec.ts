import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { expect, test } from './fixtures.ts';
import { DeleteDialog } from './pages/delete-dialog.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

test('details are checked as you type, and neither Back nor a reload loses them', async ({ window, workstation }) => {
  const wizard = await window.home.newCluster();
  await expect(wizard.radio('This computer')).toBeChecked();
  await window.expectAccessible('wizard-platform');
  await wizard.continueTo('Details');

  const name = wizard.field('Name');
  await expect(name).not.toHaveAttribute('aria-invalid');
  await wizard.continueButton.click();
  await expect(name).toHaveAttribute('aria-invalid', 'true');
  await expect(name).toBeFocused();
  await name.fill('fine');
  await expect(name).not.toHaveAttribute('aria-invalid');
  await name.fill('<b>Not Fine</b>');
  await expect(name).toHaveAccessibleDescription(/not "<"/);

  await wizard.toggleAdvanced();
  const pods = wizard.field('Pod network');
  await pods.fill('10.0.0.0/99');
  await expect(pods).toHaveAttribute('aria-invalid', 'true');
  await window.expectAccessible('wizard-details');

  // A problem in a folded field is unfolded.
  await name.fill('fine');
  await wizard.toggleAdvanced();
  await wizard.continueButton.click();
  await expect(pods).toBeFocused();

  await pods.fill('10.50.0.0/16');
  await wizard.choose('No nodes');
  await wizard.continueTo('Checks');
  await wizard.continueTo('Review');
  await expect(wizard.manifests).toContainText('10.50.0.0/16');
  await expect(wizard.command).toContainText('slipway cluster create fine');
  await window.expectAccessible('wizard-review');

  await wizard.backTo('Checks');
  await wizard.backTo('Details');
  await wizard.backTo('Platform');
  await window.page.reload();
  await wizard.continueTo('Details');
  await expect(name).toHaveValue('fine');
  await expect(pods).toHaveValue('10.50.0.0/16');
  await expect(wizard.radio('No nodes')).toBeChecked();
  expect(workstation.clusterNames()).toEqual([]);
});

test('answers are saved and loaded, and a broken file names its place', async ({ window, workstation }) => {
  const file = workstation.file('answers.yaml');
  const wizard = await window.home.newCluster();
  await wizard.continueTo('Details');
  await wizard.field('Name').fill('saved');
  await wizard.toggleAdvanced();
  await wizard.field('Service network').fill('10.60.0.0/16');
  await wizard.continueTo('Checks');
  await wizard.continueTo('Review');

  await window.willPick(workstation.file('no/such/folder.yaml'));
  await window.button('Save answers').click();
  await window
    .toast(/folder\.yaml/)
    .getByRole('button', { name: 'Dismiss' })
    .click();

  await window.willPick(file);
  await window.button('Save answers').click();
  await expect(window.toast('Answers saved')).toBeVisible();
  expect(parse(readFileSync(file, 'utf8'))).toMatchObject({
    name: 'saved',
    variables: { SERVICE_CIDR: '10.60.0.0/16' },
  });
  const dryRun = (await workstation.run('cluster', 'create', '-f', file, '--dry-run')).stdout;
  expect((await wizard.manifests.textContent())?.trim()).toBe(dryRun.trim());

  await window.button('Cancel').click();
  await window.toast('Your answers are discarded').getByRole('button', { name: 'Undo' }).click();
  await expect(wizard.command).toContainText('create saved');
  await window.button('Cancel').click();
  await window.button('Load answers').click();
  await expect(wizard.field('Name')).toHaveValue('saved');
  await expect(wizard.field('Service network')).toHaveValue('10.60.0.0/16');

  writeFileSync(file, 'version: 1\nname: other\nworkerz: 1\n');
  await window.chooseMenuItem('load-answers');
  await expect(wizard.alert).toContainText(/answers\.yaml:3.*workerz/);
  await expect(wizard.field('Name')).toHaveValue('saved');
  await window.expectAccessible('wizard-broken-file');
});

test('a blocking check holds the wizard until its cause is fixed', async ({ window, stranger }) => {
  const wizard = await window.home.newCluster();
  await wizard.continueTo('Details');
  await wizard.field('Name').fill('blocked');
  await wizard.toggleAdvanced();
  await wizard.field('API server port').fill(String(stranger.port));
  await wizard.continueTo('Checks');

  const check = wizard.check('API server port');
  await expect(check.getByRole('img', { name: 'Blocked' })).toBeVisible();
  await expect(check).toContainText('choose another port');
  await expect(wizard.continueButton).toBeDisabled();
  await window.expectAccessible('wizard-checks');

  stranger.server.close();
  await window.button('Check again').click();
  await expect(check.getByRole('img', { name: 'Passed' })).toBeVisible();
  await wizard.continueTo('Review');
});

test('the keyboard alone creates and deletes a cluster, in the smallest window', async ({ window }) => {
  const name = 'payments-integration-staging-eu-west-001';
  const { wizard, page } = window;
  const press = async (label: string) => {
    await window.tabTo(window.button(label));
    await page.keyboard.press('Enter');
  };
  const expectNothingCutOff = async () => {
    const overflow = await page
      .locator('main, main > *')
      .evaluateAll((elements) => Math.max(...elements.map((each) => each.scrollWidth - each.clientWidth)));
    expect(overflow).toBe(0);
  };
  await window.shrinkToMinimum();

  await expect(window.title).toBeFocused();
  await press('New cluster');
  await expect(wizard.heading('Platform')).toBeFocused();
  await press('Continue');
  await expect(wizard.field('Name')).toBeFocused();
  await page.keyboard.type(name);
  await window.tabTo(wizard.radio('One node'));
  await page.keyboard.press('ArrowRight');
  await expect(wizard.radio('No nodes')).toBeChecked();
  await press('Continue');
  await expect(wizard.heading('Checks')).toBeFocused();
  await press('Continue');
  await expect(wizard.heading('Review')).toBeFocused();
  await expectNothingCutOff();
  await window.expectAccessible('small-review');
  await press('Create cluster');

  // Cancel goes when the run ends, and hands the focus on.
  await window.tabTo(window.run.cancelButton);
  await window.run.expectOutcome(`${name} is ready`);
  await expect(window.button('Open cluster')).toBeFocused();
  await expectNothingCutOff();
  await window.expectAccessible('small-done');
  await page.keyboard.press('Enter');
  await expect(window.cluster.nodes).toContainText('no nodes');
  await expectNothingCutOff();

  await window.tabTo(page.getByRole('tab', { name: 'Overview' }));
  await page.keyboard.press('End');
  await expect(window.run.steps).toBeVisible();
  await window.expectAccessible('small-last-run');

  const dialog = new DeleteDialog(page, name);
  await press(`Delete ${name}`);
  await expect(dialog.field).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(window.button(`Delete ${name}`)).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(dialog.field).toBeFocused();
  await page.keyboard.type(name);
  await page.keyboard.press('Enter');
  await expect(window.home.welcome).toBeFocused(RUN_LIMIT);
});
