import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { expect, test } from 'vitest';
import { NODE } from '../../shared/node/kube/objects.ts';
import { VOLUME } from '../../shared/node/kube/volumes.ts';
import { startCloudControllers, volumeOnNode } from '../support/clouds/cloud-controllers.ts';
import { createMovableCluster } from '../support/clouds/movable-cluster.ts';
import { succeeded } from '../support/command.ts';

const LONG = { timeout: 900_000 };
const DELETE = ['cluster', 'delete', 'demo', '--yes'];

test('kept disks are detached before any machine goes, and all that is left is reported', LONG, async () => {
  await using stack = new AsyncDisposableStack();
  const { home, guest, vcsim } = await createMovableCluster(stack);
  const cloud = stack.use(await startCloudControllers(guest));
  const kube = await guest.kube();
  await Promise.all([cloud.expose('web'), cloud.expose('stubborn'), cloud.runDatabase('db')]);
  const ingress = {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'shop', namespace: 'default' },
    spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
  };
  const status = { loadBalancer: { ingress: [{ hostname: 'shop.alb.example.test' }] } };
  await kube.patch(await kube.create(ingress), { status }, '/status');
  cloud.stuck.add('stubborn.lb.example.test').add('disk-data-db-0');

  const { code, result } = await home.run('--json', ...DELETE, '--keep-storage', '--timeout', '80s');
  expect([code, result.error.code]).toEqual([1, 'still-attached']);
  expect(result.error.message).toContain('disk-data-db-0');
  expect(await vcsim.vms()).toHaveLength(2);

  cloud.stuck.delete('disk-data-db-0');
  const { stdout } = succeeded(await home.run('cluster', 'resume', 'demo', '--timeout', '2m'));
  expect(stdout.trim().split('\n').slice(2)).toEqual([
    '  Load balancer default/stubborn (stubborn.lb.example.test): the cloud controller did not remove it',
    '  Volume default/data-db-0 (disk-data-db-0): kept',
    '  Load balancer default/shop (shop.alb.example.test): an Ingress controller made it',
  ]);
  expect([await vcsim.vms(), cloud.diskIds(), cloud.attached.size]).toEqual([[], ['disk-data-db-0'], 0]);
  expect([...cloud.loadBalancers]).toEqual(['stubborn.lb.example.test']);
  expect((await kube.list(VOLUME)).items).toMatchObject([{ spec: { persistentVolumeReclaimPolicy: 'Retain' } }]);
});

test('no volume goes unasked with its machine, and a silent cluster can be deleted', LONG, async () => {
  await using stack = new AsyncDisposableStack();
  const { home, guest, vcsim, summary } = await createMovableCluster(stack);
  const kube = await guest.kube();
  const workers = async () =>
    (await kube.list(NODE)).items.map(({ metadata }) => metadata.name).filter((name) => name.includes('-md-0-'));
  const refusal = async (...args: string[]) => {
    const { code, result } = await home.run('--json', ...args);
    expect([code, (await summary()).unfinished]).toEqual([2, undefined]);
    return result.error;
  };
  const scale = ['cluster', 'scale', 'demo', '--yes', '--workers'];
  await home.ok(...scale, '4');
  const [holder] = await workers();
  await kube.create(volumeOnNode('scratch', holder));
  await home.ok(...scale, '1');
  expect(await workers()).toEqual([holder]);

  const asked = { code: 'storage-choice-needed', message: expect.stringContaining('scratch (1Gi)') };
  expect(await refusal(...scale, '0')).toMatchObject(asked);
  expect(await refusal(...scale, '0', '--keep-storage')).toMatchObject({ code: 'cannot-keep' });
  const template = `VSPHERE_TEMPLATE=${vcsim.nextTemplate}`;
  expect(await refusal('cluster', 'upgrade', 'demo', '--to', 'v1.35.0', '--set', template)).toMatchObject(asked);
  expect(await workers()).toEqual([holder]);
  const { notes } = await home.ok(...scale, '0', '--destroy-storage');
  expect([await workers(), notes]).toEqual([[], [expect.stringContaining('Destroying the volume scratch')]]);

  const silent = createServer((socket) => socket.resume().on('error', () => {}));
  await new Promise<void>((listening) => silent.listen(0, '127.0.0.1', listening));
  stack.defer(() => void silent.close());
  const { port } = silent.address() as AddressInfo;
  for (const file of ['kubeconfig', 'cluster.json'].map((name) => home.inCluster('demo', name)))
    writeFileSync(file, readFileSync(file, 'utf8').replace(`:${guest.port}`, `:${port}`));
  expect(await refusal(...DELETE, '--keep-storage')).toMatchObject({ code: 'cannot-keep' });
  const { unchecked } = await home.ok(...DELETE);
  expect(unchecked).toMatch(/could not check "demo" for load balancers and volumes.*did not answer/);
  expect([await vcsim.vms(), home.clusterNames()]).toEqual([[], []]);
});
