import { recordCluster } from '../support/recorded-cluster.ts';
import { expect, test } from './fixtures.ts';

test('a cluster’s page warns of its certificates, and offers to take an upgrade back', async ({
  workstation,
  openWindow,
}) => {
  const answers = { platform: 'ssh', kubernetesVersion: 'v1.35.0', workers: 0, hosts: [{ address: 'host.invalid' }] };
  const origin = { version: 'v1.34.3', variables: {}, templates: {}, newestMachine: '' };
  const certificatesExpireAt = Date.now() + 40 * 86_400_000;
  await recordCluster(workstation.path, 'demo', answers, { phase: 'upgrading', origin, certificatesExpireAt });
  const window = await openWindow();
  await window.home.press('Open', 'demo');
  await expect(window.page.getByText('In 40 days the control plane stops working')).toBeVisible();
  await window.expectAccessible('certificates');

  await window.button('Renew certificates').dblclick();
  const renew = window.dialog('Renew the certificates of demo');
  await expect(renew.dialog).toContainText('It restarts its control plane');
  await window.expectAccessible('certificates-renew');
  await renew.press('Cancel');

  await window.button('Upgrade').click();
  const upgrade = window.dialog('Upgrade demo');
  await upgrade.press('Upgrade');
  await expect(upgrade.field('Kubernetes version')).toHaveAccessibleDescription(/Give a version later than v1.34.3/);
  await upgrade.field('Kubernetes version').fill('1.34.3');
  await expect(upgrade.dialog.getByRole('button', { name: 'Take it back' })).toBeEnabled();
  await window.expectAccessible('upgrade-back');
});
