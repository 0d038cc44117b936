import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createCa } from '../../electron/engine/system/certificates.ts';
import { NODE, reference } from '../../shared/node/kube/objects.ts';
import { freePort } from '../../shared/node/process/ports.ts';
import { volumeOnNode } from '../support/clouds/cloud-controllers.ts';
import { startGuestServer } from '../support/clouds/guest-server.ts';
import { Lab, labObstacle } from '../support/machines/lab.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { expect, test } from './fixtures.ts';
import { RUN_LIMIT } from './pages/run-page.ts';

test('the machines of a cluster on hosts, and the dialogs that take some away', async ({ workstation, openWindow }) => {
  test.skip(labObstacle() !== undefined, labObstacle());
  await using stack = new AsyncDisposableStack();
  const lab = stack.use(await Lab.start(1));
  const [newcomer] = lab.machines;
  writeFileSync(lab.knownHosts, '');
  const address = { host: '127.0.0.1', port: await freePort(), etcdPort: await freePort() };
  const [folder, authority] = [workstation.file('guest'), await createCa('demo')];
  const kube = await startGuestServer(folder, address, authority, stack, AbortSignal.timeout(120_000));

  const hosts = [undefined, 'web', 'db', 'web', 'db'].map((pool, index) => ({
    address: `admin@${lab.ip(50 + index)}`,
    ...(pool ? { role: 'worker', pool } : { role: 'control-plane' }),
  }));
  const pools = ['web', 'db'].map((name) => ({ name, size: 1 }));
  const answers = { platform: 'ssh', workers: 2, hosts, pools, variables: { SSH_CONFIG: lab.sshConfig } };
  await recordCluster(workstation.path, 'demo', answers, { submitted: true, endpoint: kube.server });
  copyFileSync(`${folder}/kubeconfig`, workstation.inCluster('demo', 'kubeconfig'));
  const machines = hosts.slice(0, 3).map(({ address: host, ...place }, index) => {
    return { name: `demo-${index}`, ...place, host, node: `host${index}`, version: 'v1.34.3', isDeleting: false };
  });
  const roster = { format: 1, machines, abandoned: [hosts[4].address] };
  writeFileSync(workstation.inCluster('demo', 'machines.json'), JSON.stringify(roster));
  const ready = (status: string) => ({ status: { conditions: [{ type: 'Ready', status }] } });
  for (const { node } of machines) await kube.create({ ...reference(NODE, node), ...ready('True') });
  const volume: any = volumeOnNode('pvc-1', 'host2');
  volume.spec.local.path = '/var/lib/slipway/volumes/pvc-1_shop_data';
  await kube.create({ ...volume, spec: { ...volume.spec, claimRef: { namespace: 'shop', name: 'data' } } });

  const window = await openWindow();
  const { page } = window;
  await window.home.press('Open', 'demo');
  const row = page.getByRole('region', { name: 'Machines' }).getByRole('row', { name: /host2/ });
  await expect(row).toContainText('Ready');
  await kube.patch(reference(NODE, 'host2'), ready('Unknown'), '/status');
  await expect(row).toContainText('Not ready');
  await window.button(`Clean ${hosts[4].address}`).scrollIntoViewIfNeeded();
  await window.expectAccessible('machines');

  await test.step('a scale asks for the hosts that it lacks, and about the volumes that would go', async () => {
    await window.button('Scale').click();
    const scale = window.dialog('Scale demo');
    await scale.field('Workers in web').fill('3');
    await expect(scale.dialog).toContainText('needs 1 new host');
    await scale.press('Scale');
    await expect(scale.field('New hosts')).toHaveAccessibleDescription(/Give 1 more host/);
    await window.expectAccessible('machines-scale-up');
    await scale.dialog.getByRole('button', { name: 'Worker pool' }).click();
    await page.getByRole('option', { name: /^db/ }).click();
    await scale.field('Workers in db').fill('0');
    await expect(scale.dialog.getByRole('row', { name: /shop\/data/ })).toBeVisible();
    await window.expectAccessible('machines-scale-down');
    await scale.press('Cancel');
  });

  await test.step('a delete offers to keep the folders', async () => {
    await window.button('Delete demo').click();
    const { dialog } = window.dialog('Delete demo?');
    await expect(dialog).toContainText('host2:/var/lib/slipway/volumes/pvc-1_shop_data');
    await expect(dialog).toContainText('Their folders stay on the hosts');
    await window.expectAccessible('machines-delete');
    await page.keyboard.press('Escape');
  });

  await test.step('a replace needs leave to destroy, and shows a new host’s key', async () => {
    await window.button('Replace host2').dblclick();
    const replace = window.dialog('Replace host2?');
    await expect(replace.dialog.getByRole('button', { name: 'Replace', exact: true })).toBeDisabled();
    await replace.dialog.getByText('Destroy its volumes').click();
    await replace.dialog.getByRole('button', { name: 'Host that takes over' }).click();
    await page.getByRole('option', { name: 'A new host…' }).click();
    await replace.press('Replace');
    await expect(replace.field('Address')).toHaveAccessibleDescription(/Give an address/);
    await window.expectAccessible('machines-replace');
    await replace.field('Address').fill(newcomer.address);
    await replace.press('Replace');
    const key = window.dialog(/^Is this the key of/);
    await key.dialog.waitFor(RUN_LIMIT);
    await window.expectAccessible('machines-key');
    expect(readFileSync(lab.knownHosts, 'utf8')).toBe('');
    await key.press('Approve the key');
    await expect.poll(() => readFileSync(lab.knownHosts, 'utf8')).toContain('ssh-ed25519');
  });
});
