import { copyFileSync, readFileSync } from 'node:fs';
import { freePort } from '../../shared/node/process/ports.ts';
import { createCa } from '../../electron/engine/system/certificates.ts';
import { volumeNamed, volumeOnNode } from '../support/clouds/cloud-controllers.ts';
import { startGuestServer } from '../support/clouds/guest-server.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { expect, test } from './fixtures.ts';

test('the delete dialog shows every volume, and asks again when they change', async ({ workstation, openWindow }) => {
  await using stack = new AsyncDisposableStack();
  const address = { host: '127.0.0.1', port: await freePort(), etcdPort: await freePort() };
  const [folder, authority] = [workstation.file('guest'), await createCa('demo')];
  const kube = await startGuestServer(folder, address, authority, stack, AbortSignal.timeout(120_000));
  await recordCluster(workstation.path, 'demo', { platform: 'aws' }, { submitted: true, endpoint: kube.server });
  const record = workstation.inCluster('demo', 'cluster.json');
  copyFileSync(`${folder}/kubeconfig`, workstation.inCluster('demo', 'kubeconfig'));
  for (let index = 0; index < 9; index++)
    await kube.create(
      volumeNamed(`data-${index}`, { csi: { driver: 'ebs.csi.aws.com', volumeHandle: `vol-${index}` } }),
    );

  const window = await openWindow();
  const { dialog, field, deleteButton } = await window.home.askToDelete('demo');
  await field.fill('demo');
  await expect(dialog.getByRole('radio')).toHaveCount(2);
  await expect(dialog.getByRole('radio', { checked: true })).toHaveCount(0);
  await expect(deleteButton).toBeDisabled();
  await expect(dialog.getByRole('row', { name: /vol-4/ })).toBeInViewport();
  await window.expectAccessible('delete-volumes');

  await dialog.getByText('Destroy them').click();
  await kube.create(volumeOnNode('scratch', 'some-node'));
  await deleteButton.click();
  await expect(dialog.getByRole('alert')).toContainText('no longer as they were listed');
  await expect(dialog.getByRole('row', { name: /scratch/ })).toContainText('Goes with the nodes’ own disks');
  await expect(dialog.getByRole('radio')).toHaveCount(1);
  await expect(deleteButton).toBeDisabled();
  await window.expectAccessible('delete-changed');
  expect(JSON.parse(readFileSync(record, 'utf8')).phase).toBe('created');
});
