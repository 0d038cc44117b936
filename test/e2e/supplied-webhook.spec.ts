import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { componentFile } from '../../electron/engine/components/index.ts';
import { expect, test } from './fixtures.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

test('where a webhook cannot be kept on loopback, a controller is taken only with consent', async ({
  workstation,
  openWindow,
}) => {
  // A manager could not reach this proxy from a network of its own.
  workstation.forgetOwner({ HTTPS_PROXY: 'http://127.0.0.2:1', NO_PROXY: '', no_proxy: '' });
  const window = await openWindow();
  const wizard = await window.home.newCluster();
  const manager = await componentFile('vsphere', 'bin/vsphere');
  const components = workstation.file('parts.yaml', readFileSync(await componentFile('vsphere', 'components.yaml')));
  const consent = window.page.getByText('Allow its webhook to be exposed');

  await wizard.choose('Nutanix');
  await expect(window.button('Choose the controller')).toBeDisabled();
  await window.expectAccessible('platform-nutanix-exposed');
  await consent.click();
  await window.willPick(manager);
  await window.button('Choose the controller').click();
  await expect(window.button('Replace the controller')).toBeVisible(RUN_LIMIT);

  await window.button('Add a provider').click();
  const dialog = window.dialog('Add a provider');
  await dialog.field('Name').fill('homegrown');
  await dialog.press('Choose Manager program');
  await expect(dialog.field('Manager program')).toHaveValue(/vsphere$/);
  await window.willPick(components);
  await dialog.press('Choose Components file');
  await expect(dialog.field('Components file')).toHaveValue(/parts.yaml$/);
  await expect(window.page.getByRole('button', { name: 'Add provider', exact: true })).toBeDisabled();
  await window.expectAccessible('add-provider-exposed');
  await consent.last().click();
  await dialog.press('Add provider');
  await expect(wizard.radio('homegrown')).toBeChecked(RUN_LIMIT);
  for (const name of ['nutanix', 'homegrown'])
    expect(existsSync(join(workstation.path, 'providers', name, 'exposed-webhook.json'))).toBe(true);
});
