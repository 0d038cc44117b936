import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { Lab, labObstacle } from '../support/machines/lab.ts';
import { changesSince, snapshot } from '../support/machines/snapshot.ts';
import { expect, test } from './fixtures.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

test('the host table checks real hosts, asks about an unknown key, and leads to a review', async ({
  workstation,
  window,
}) => {
  test.skip(labObstacle() !== undefined, labObstacle());
  await using lab = await Lab.start(2);
  const [first, second] = lab.machines;
  const before = await snapshot(first);
  const allKeys = readFileSync(lab.knownHosts, 'utf8').trim().split('\n');
  writeFileSync(lab.knownHosts, `${allKeys.find((line) => line.startsWith(first.ip))}\n`);
  const { wizard, page } = window;
  const row = (index: number) => page.getByRole('table', { name: 'Hosts' }).getByRole('rowgroup').nth(index);
  const usable = /Ready|\d warning/;

  await window.home.newCluster();
  await wizard.choose('Your own servers');
  await window.capture('ssh-platform');
  await wizard.continueTo('Hosts');
  await window.capture('ssh-hosts-empty');
  await wizard.continueButton.click();
  await expect(wizard.alert).toContainText('A host needs an address');

  await wizard.toggleAdvanced();
  await window.willPick(lab.sshConfig);
  await window.button(/Choose/).click();
  await expect.poll(() => window.webStorage()).toContain(lab.sshConfig);
  await window.app.evaluate(
    ({ clipboard }, text) => clipboard.writeText(text),
    `${first.address}\r\n${second.address}\r\n`,
  );
  await wizard.field('Address of host 1').press('Control+V');
  await window.button('Add a host').dblclick();
  await expect(wizard.field('Address of host 3')).toBeFocused();
  await expect(wizard.field('Address of host 4')).toHaveCount(0);
  await page.keyboard.type(`admin@${lab.ip(99)}`);
  await expect(row(2)).toContainText('Not checked');
  await page.keyboard.press('Tab');

  await expect(row(0)).toContainText(usable, RUN_LIMIT);
  await expect(row(1)).toContainText('Key not known', RUN_LIMIT);
  await expect(row(2)).toContainText('1 problem', RUN_LIMIT);
  await window.expectAccessible('ssh-hosts');
  await window.button(`Remove admin@${lab.ip(99)}`).click();

  await window.button('Review the key').click();
  const { dialog } = window.dialog(/Is this the key/);
  const shown = await second.run('ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub');
  await expect(dialog).toContainText(shown.split(' ')[1]);
  await window.capture('ssh-host-key');
  const key = allKeys.find((line) => line.startsWith(second.ip))!.split(' ')[2];
  expect(readFileSync(lab.knownHosts, 'utf8')).not.toContain(key);
  await dialog.getByRole('button', { name: 'Approve the key' }).click();
  await expect(row(1)).toContainText(usable, RUN_LIMIT);
  expect(readFileSync(lab.knownHosts, 'utf8')).toContain(key);

  await window.button('Add a pool').click();
  await wizard.field('Labels').fill('tier=web');
  await wizard.field('Taints').fill('dedicated=web');
  await expect(wizard.alert).toContainText('NoSchedule');
  await wizard.field('Taints').fill('dedicated=web:PreferNoSchedule');
  await window.capture('ssh-pools');
  await window.button(`Details of ${second.address}`).click();
  await wizard.field('Node name').fill('web-1');
  await page.keyboard.press('Tab');
  await expect(row(1)).toContainText(usable, RUN_LIMIT);
  await window.capture('ssh-host-details');

  await wizard.continueTo('Details');
  await wizard.field('Name').fill('servers');
  await wizard.pick('Kubernetes version', 'v1.34.3');
  await window.capture('ssh-details');
  await wizard.continueTo('Checks');
  await expect(wizard.continueButton).toBeEnabled(RUN_LIMIT);
  await window.capture('ssh-checks');
  await wizard.continueTo('Review');
  await expect(wizard.manifests).toContainText('SSHCluster');
  await window.capture('ssh-review');

  const file = workstation.file('servers.yaml', '');
  await window.willPick(file);
  await window.button('Save answers').click();
  await expect
    .poll(() => parse(readFileSync(file, 'utf8')))
    .toMatchObject({
      platform: 'ssh',
      hosts: [
        { address: first.address, role: 'control-plane' },
        { address: second.address, name: 'web-1', pool: 'general' },
      ],
      pools: [{ name: 'general', size: 1, labels: { tier: 'web' }, taints: ['dedicated=web:PreferNoSchedule'] }],
    });
  expect(await changesSince(before, first)).toEqual([]);
});
