import { readFileSync, statSync } from 'node:fs';
import { watchForCanary } from '../support/clouds/canary.ts';
import { startCloudControllers } from '../support/clouds/cloud-controllers.ts';
import { startGuest } from '../support/clouds/guest.ts';
import { startVcsim } from '../support/clouds/vcsim.ts';
import { expect, test } from './fixtures.ts';
import { DeleteDialog } from './pages/delete-dialog.ts';
import { RUN_LIMIT } from './pages/run-page.ts';
import { pickFrom } from './pages/wizard-page.ts';
import { Workstation } from './workstation.ts';

const NAME = 'harbour';
const NEXT_VERSION = 'v1.35.0';
/** Controllers wait between their passes, so these runs are longer than a local one. */
const PATIENCE = 4;
const PASSPHRASE = 'a long way to the sea';

test('a vSphere cluster is created, scaled, upgraded, backed up, and deleted from another home', async ({
  workstation,
  openWindow,
}) => {
  test.setTimeout(1_800_000);
  await using vcsim = await startVcsim();
  await using guest = await startGuest({ home: workstation, name: NAME, onMachine: vcsim.giveAddress });
  using canary = watchForCanary(vcsim.password, PASSPHRASE);
  const backup = workstation.file('harbour.backup');
  const answersFile = workstation.file('harbour.yaml');
  const kubectl = workstation.kubectl(guest.kubeconfig);
  const vmNames = async () => (await vcsim.vms()).map(({ name }) => name);
  const seen: string[] = [];
  workstation.forgetOwner();
  const window = await openWindow();
  const { wizard, run, page } = window;

  await test.step('approve the certificate and sign in', async () => {
    await window.home.newCluster();
    await wizard.choose(/vSphere/);
    await wizard.continueTo('Account');
    await wizard.field('vCenter server').fill(vcsim.server);
    await wizard.field('User name').fill(vcsim.variables.VSPHERE_USERNAME);
    await wizard.field('Password').fill('not the password');
    await window.button('Test connection').click();
    await expect(page.getByText(vcsim.variables.VSPHERE_TLS_THUMBPRINT.slice(0, 47))).toBeVisible();
    await window.expectAccessible('cloud-thumbprint');
    await window.button('Trust this certificate').click();
    await expect(wizard.field('Certificate thumbprint')).toHaveValue(vcsim.variables.VSPHERE_TLS_THUMBPRINT);
    await expect(wizard.alert).toContainText('could not connect');

    await wizard.field('Password').fill(vcsim.password);
    seen.push(await window.webStorage());
    await window.button('Test connection').click();
    await expect(page.getByText('Connected', { exact: true })).toBeVisible();
    await expect(page.getByText('There is no keychain')).toBeVisible();
    await window.expectAccessible('cloud-account');
    await wizard.continueTo('Details');
    // The lists below need the password, so this shows that a reload keeps it.
    await page.reload();
  });

  await test.step('pick from the account, and review', async () => {
    await wizard.field('Name').fill(NAME);
    await wizard.pick('Datacenter', 'DC0');
    await wizard.pick('Resource pool', vcsim.variables.VSPHERE_RESOURCE_POOL);
    await wizard.pick('Datastore', 'LocalDS_0');
    await wizard.pick('VM template', vcsim.variables.VSPHERE_TEMPLATE);
    await wizard.pick('Network', 'VM Network');
    await wizard.pick('Kubernetes version', 'v1.34.3');
    await wizard.field('Workers').fill('1');
    await wizard.toggleAdvanced('Machines');
    await wizard.field('External etcd').fill(guest.variables.ETCD_ENDPOINTS);
    await window.willPick(guest.variables.ETCD_CERTIFICATES);
    await window.button('Choose External etcd certificates').click();
    await wizard.toggleAdvanced('Network');
    await wizard.field('API server address').fill(guest.host);
    await wizard.field('API server port').fill(String(guest.port));
    await wizard.continueTo('Checks');
    await expect(wizard.check('account').getByRole('img', { name: 'Passed' })).toBeVisible();
    await window.expectAccessible('cloud-checks');
    await wizard.continueTo('Review');
    await expect(wizard.section('Add-ons')).toContainText('Calico');
    await expect(wizard.manifests).toContainText('kind: VSphereCluster');
    await window.expectAccessible('cloud-review');

    await window.willPick(answersFile);
    await window.button('Save answers').click();
    await expect(window.toast(/Answers saved/)).toBeVisible();
    seen.push(await page.content(), await window.webStorage(), readFileSync(answersFile, 'utf8'));
  });

  await test.step('create it, and find its add-ons there', async () => {
    guest.boots = false;
    await wizard.create();
    await expect.poll(vmNames, { timeout: PATIENCE * RUN_LIMIT.timeout }).toHaveLength(1);
    await expect(run.conditions).toContainText('Machine');
    await window.expectAccessible('cloud-progress');
    guest.boots = true;
    await run.expectOutcome(`${NAME} is ready`, PATIENCE);
    expect(await vmNames()).toHaveLength(2);
    const daemonSets = await kubectl('get', 'daemonsets', '--all-namespaces');
    for (const name of ['calico-node', 'vsphere-cpi']) expect(daemonSets).toContain(name);

    await run.openCluster();
    await expect(page.getByText(`Nothing is reconciling ${NAME}`)).toBeVisible();
    await expect(window.cluster.nodes.getByText('Ready', { exact: true })).toHaveCount(2);
    expect(workstation.clusterProcesses()).toEqual([]);
    await window.expectAccessible('cloud-cluster');
  });

  await test.step('remove its CSI driver, and add it again', async () => {
    const row = window.cluster.addon('storage');
    await expect(window.cluster.addon('calico')).toContainText('Always needed');
    await window.button('Remove storage').click();
    await window.expectAccessible('addon-remove');
    await window.dialog(`Remove storage from ${NAME}?`).press('Remove');
    await expect(row).toContainText('Not installed', RUN_LIMIT);
    await expect(window.button('Add storage')).toBeEnabled(RUN_LIMIT);
    await row.scrollIntoViewIfNeeded();
    await window.expectAccessible('addons');
    await window.button('Add storage').dblclick();
    await expect(window.toast(`The add-on is ready on ${NAME}`)).toBeVisible(RUN_LIMIT);
    await expect(row).toContainText('Ready');
    await expect(page.getByText('is busy')).toHaveCount(0);
  });

  await test.step('upgrade it, which replaces every machine', async () => {
    const before = await vmNames();
    await window.button('Upgrade').click();
    const dialog = window.dialog(`Upgrade ${NAME}`);
    await dialog.field('Kubernetes version').fill('v1.33.0');
    await pickFrom(dialog.field('VM template'), vcsim.nextTemplate);
    await dialog.press('Upgrade');
    await expect(dialog.field('Kubernetes version')).toHaveAccessibleDescription(/cannot be downgraded/);
    await window.expectAccessible('cloud-upgrade');
    await dialog.field('Kubernetes version').fill(NEXT_VERSION);
    await dialog.press('Upgrade');
    await run.expectOutcome(`${NAME} is upgraded`, PATIENCE);
    await run.openCluster();
    await expect(window.cluster.nodes.getByText(NEXT_VERSION)).toHaveCount(2);
    expect((await vmNames()).map((name) => before.includes(name))).toEqual([false, false]);
  });

  await test.step('scale it', async () => {
    await window.button('Scale').click();
    const dialog = window.dialog(`Scale ${NAME}`);
    await expect(dialog.field('Workers')).toBeFocused();
    await page.keyboard.type('2');
    await expect(dialog.dialog).toContainText('Adds 1 machine');
    await window.expectAccessible('cloud-scale');
    await page.keyboard.press('Enter');
    await run.expectOutcome(`${NAME} is scaled`, PATIENCE);
    expect(await vmNames()).toHaveLength(3);
    await run.openCluster();
  });

  await test.step('reconcile it until told to stop', async () => {
    await window.button('Reconcile').click();
    await expect(run.steps).toContainText('you to stop it', RUN_LIMIT);
    await window.capture('cloud-reconcile');
    await window.button('Stop reconciling').click();
    await run.expectOutcome(`${NAME} is no longer being reconciled`);
    await run.openCluster();
  });

  await test.step('replace its password only with one that works', async () => {
    await window.cluster.chooseMore('Replace credentials');
    const dialog = window.dialog(`Credentials of ${NAME}`);
    await dialog.field('Password').fill('not the password');
    await dialog.press('Test and replace');
    await expect(dialog.alert).toContainText('Nothing was changed');
    await window.expectAccessible('cloud-credentials');
    await dialog.field('Password').fill(vcsim.password);
    await dialog.press('Test and replace');
    await expect(window.toast('The credentials are replaced')).toBeVisible();
  });

  await test.step('back it up', async () => {
    await window.cluster.chooseMore('Back up');
    const dialog = window.dialog(`Back up ${NAME}`);
    await dialog.field('Passphrase').fill(PASSPHRASE);
    await dialog.press('Save backup…');
    await expect(dialog.alert).toContainText('differ');
    await window.expectAccessible('cloud-backup');
    await dialog.field('Passphrase again').fill(PASSPHRASE);
    await window.willPick(backup);
    await dialog.press('Save backup…');
    await run.expectOutcome(`${NAME} is backed up`, PATIENCE);
    expect(statSync(backup).mode & 0o777).toBe(0o600);
    canary.search(workstation);
  });

  await test.step('stop managing it here, by a move to a folder', async () => {
    await run.openCluster();
    await window.cluster.chooseMore('Move');
    const dialog = window.dialog(`Move ${NAME}`);
    await dialog.dialog.getByText('To a folder').click();
    await window.willPick(workstation.file('moved'));
    await dialog.press('Choose Folder');
    await window.expectAccessible('cloud-move');
    await dialog.press('Move');
    await run.expectOutcome(`${NAME} is moved`, PATIENCE);
    await run.openCluster();
    await expect(page.getByText(`Slipway no longer manages ${NAME}`)).toBeVisible();
    await window.capture('cloud-moved');

    await window.button(`Delete ${NAME}`).click();
    const forget = new DeleteDialog(page, NAME, 'Forget');
    await expect(forget.dialog).toContainText('keep running');
    await window.capture('cloud-forget');
    await forget.confirm();
    await expect(window.title).toHaveText(`${NAME} is forgotten`);
    await window.capture('cloud-forgotten');
    expect(await vmNames()).toHaveLength(3);
  });

  await using elsewhere = new Workstation();
  elsewhere.forgetOwner();
  const other = await openWindow(elsewhere);

  await test.step('restore it into an empty home that stores no secret', async () => {
    await other.chooseMenuItem('restore');
    const dialog = other.dialog('Restore a backup');
    await other.willPick(backup);
    await dialog.press('Choose Backup file');
    await dialog.dialog.getByText('Ask each time').click();
    await dialog.field('Passphrase').fill('not the passphrase');
    await dialog.press('Restore');
    await expect(dialog.alert).toContainText(/passphrase/i);
    await other.expectAccessible('cloud-restore');
    await dialog.field('Passphrase').fill(PASSPHRASE);
    await dialog.press('Restore');
    await other.run.expectOutcome(`${NAME} is restored`, PATIENCE);
    guest.follow(elsewhere);
    await other.goTo('Clusters');
    await expect(other.home.row(NAME)).toContainText('Nothing reconciles it');
    await other.expectAccessible('cloud-home');
  });

  await test.step('delete it from there, which asks for the password', async () => {
    await using cloud = await startCloudControllers(guest);
    await Promise.all([cloud.expose('web'), cloud.runDatabase('db')]);
    const dialog = await other.home.askToDelete(NAME);
    for (const id of ['web.lb.example.test', 'disk-data-db-0']) await expect(dialog.dialog).toContainText(id);
    await dialog.field.fill(NAME);
    await expect(dialog.dialog.getByRole('radio', { checked: true })).toHaveCount(0);
    await expect(dialog.deleteButton).toBeDisabled();
    await other.expectAccessible('cloud-delete');
    await dialog.dialog.getByText('Keep them').click();
    await dialog.confirm();
    const secrets = other.dialog(`Secrets for ${NAME}`);
    await expect(secrets.field('Password')).toBeFocused();
    await other.expectAccessible('cloud-secrets');
    await secrets.field('Password').fill(vcsim.password);
    await secrets.press('Continue');
    await expect(other.title).toHaveText(`Deleting ${NAME}`);
    await other.run.expectOutcome(`${NAME} is deleted`, PATIENCE);
    expect(await vmNames()).toEqual([]);
    expect(elsewhere.clusterNames()).toEqual([]);
    await expect(other.page.getByRole('row', { name: /disk-data-db-0/ })).toContainText('kept');
    expect([cloud.loadBalancers.size, cloud.diskIds()]).toEqual([0, ['disk-data-db-0']]);
  });

  expect(await canary.findings({ texts: seen })).toEqual([]);
});
