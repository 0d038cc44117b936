// One vSphere cluster moves into itself, comes back, and is deleted. Each test goes on from the one before.
import { copyFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MACHINE } from '../../../shared/node/kube/cluster-api.ts';
import { isTrue, reference, SERVICE } from '../../../shared/node/kube/objects.ts';
import { VOLUME } from '../../../shared/node/kube/volumes.ts';
import { shellWord } from '../../../shared/common/shell.ts';
import { startCloudControllers, volumeNamed, volumeOnNode } from '../../support/clouds/cloud-controllers.ts';
import { runInstalledProviders } from '../../support/clouds/installed-providers.ts';
import { clusterIn, createMovableCluster, type MovableCluster } from '../../support/clouds/movable-cluster.ts';
import { succeeded } from '../../support/command.ts';
import { TestHome } from '../../support/home.ts';
import { recordCluster } from '../../support/recorded-cluster.ts';
import { typeInto } from '../../support/terminal.ts';

const PATIENT = { timeout: 240_000, interval: 500 };
const DELETE = ['cluster', 'delete', 'demo'];
const stack = new AsyncDisposableStack();
let demo: MovableCluster;
let cloud: Awaited<ReturnType<typeof startCloudControllers>>;

beforeAll(async () => {
  demo = await createMovableCluster(stack);
});
afterAll(() => stack.disposeAsync());

async function refusalIn(home: TestHome, ...flags: string[]) {
  const { code, result } = await home.run('--json', ...DELETE, ...flags);
  expect(code).toBe(2);
  return result.error;
}

async function expectUntouched() {
  expect((await demo.summary()).unfinished).toBeUndefined();
  expect([cloud.loadBalancers.size, cloud.attached.size, (await demo.vcsim.vms()).length]).toEqual([1, 2, 2]);
}

test('a cluster keeps its VMs through a move to itself, where the real controllers take it over, and back', async () => {
  const { home, guest, vcsim } = demo;
  const target = await guest.kube();
  const vms = await vcsim.vms();
  await using _providers = runInstalledProviders(target, guest.kubeconfig, home.file('providers'));

  const moved = await home.ok('cluster', 'move', 'demo', '--to-self');
  expect(moved.cluster).toMatchObject({ state: 'moved', cloud: { movedTo: 'the cluster itself' } });
  await expect.poll(async () => isTrue(await clusterIn(target), 'Available'), PATIENT).toBe(true);
  expect((await target.list(MACHINE)).items).toHaveLength(vms.length);
  expect(await vcsim.vms()).toEqual(vms);
  expect((await home.run('--json', 'cluster', 'scale', 'demo', '--workers=2', '--yes')).result.error.code).toBe(
    'moved',
  );

  expect((await home.ok('cluster', 'move', 'demo', '--back')).cluster.state).toBe('provisioned');
  expect([await clusterIn(target), await vcsim.vms()]).toEqual([undefined, vms]);
});

test('with volumes and no choice, a delete lists them and changes nothing', async () => {
  cloud = stack.use(await startCloudControllers(demo.guest));
  await Promise.all([cloud.expose('web'), cloud.runDatabase('db'), cloud.runDatabase('ledger', 'retained')]);
  await cloud.addDisk('unclaimed', 'disk-unclaimed', {});
  await cloud.addDisk('imported', 'disk-imported', {}, true);

  for (const flags of [['--yes'], []]) {
    const { code, message } = await refusalIn(demo.home, ...flags);
    expect(code).toBe('storage-choice-needed');
    for (const words of ['default/data-db-0 (1Gi, disk-data-db-0)', 'disk-unclaimed']) expect(message).toContain(words);
  }
  await refusalIn(demo.home, '--yes', '--keep-storage', '--destroy-storage');
  await refusalIn(demo.home, '--yes', '--abandon', '--destroy-storage');
  await expectUntouched();
});

test('it asks the cluster itself, whatever its kubeconfig’s current context has become', async () => {
  const kubectl = demo.home.kubectl('demo');
  await kubectl('config', 'set-cluster', 'other', '--server=https://127.0.0.1:1');
  await kubectl('config', 'set-context', 'other', '--cluster=other');
  await kubectl('config', 'use-context', 'other');
  expect((await refusalIn(demo.home, '--yes')).message).toContain('disk-data-db-0');
});

test('a disk in a resource group that is deleted whole cannot be kept', async () => {
  await using azure = new TestHome();
  const { endpoint } = await demo.summary();
  await recordCluster(azure.path, 'demo', { platform: 'azure' }, { submitted: true, endpoint });
  copyFileSync(demo.guest.kubeconfig, azure.inCluster('demo', 'kubeconfig'));
  const kube = await demo.guest.kube();
  for (const group of ['DEMO', 'demo-archive']) {
    const volumeHandle = `/subscriptions/1/resourceGroups/${group}/providers/Microsoft.Compute/disks/data`;
    await kube.create(volumeNamed(group.toLowerCase(), { csi: { driver: 'disk.csi.azure.com', volumeHandle } }));
  }
  const { code, message } = await refusalIn(azure, '--yes', '--keep-storage');
  expect([code, message]).toEqual(['cannot-keep', expect.stringContaining('goes with the resource group demo')]);
  expect(message).not.toContain('demo-archive');
  for (const name of ['demo', 'demo-archive']) await kube.delete(reference(VOLUME, name));
});

test('the question names all that goes, and a volume that comes after it is not destroyed', async () => {
  const kube = await demo.guest.kube();
  const command = [...demo.home.launcher, ...DELETE, '--destroy-storage'].map((word) => shellWord(word)).join(' ');
  const answer = () => kube.create(volumeOnNode('scratch', 'some-node')).then(() => 'demo\n');
  const { code, screen } = await typeInto(command, [['Type its name', answer]], { env: demo.home.env });
  const [question, refusal] = screen.split('Error:');
  for (const words of ['default/web (web.lb.example.test)', 'disk-data-db-0', 'disk-data-ledger-0'])
    expect(question).toContain(words);
  expect([code, refusal]).toEqual([2, expect.stringMatching(/gained these volumes.*\s+scratch/)]);
  await expectUntouched();
});

test('a volume on a node’s own disk cannot be kept', async () => {
  const { code, message } = await refusalIn(demo.home, '--yes', '--keep-storage');
  expect([code, message]).toEqual(['cannot-keep', expect.stringContaining('scratch (1Gi, goes with the nodes')]);
  await expectUntouched();
});

test('an interrupted delete keeps its choice, and destroys the disks before the machines', async () => {
  const { home, vcsim } = demo;
  const kube = await demo.guest.kube();
  cloud.stuck.add('web.lb.example.test');
  const deleting = home.start('--json', ...DELETE, '--yes', '--destroy-storage');
  const web = reference(SERVICE, 'web', 'default');
  await expect.poll(async () => (await kube.find(web))?.metadata.deletionTimestamp, { timeout: 120_000 }).toBeDefined();
  expect((await deleting.signal('SIGINT')).code).toBe(130);
  expect(await vcsim.vms()).toHaveLength(2);
  await expect(cloud.expose('another')).rejects.toThrow('Slipway is deleting this cluster');

  cloud.stuck.clear();
  const resuming = home.start('--json', 'cluster', 'resume', 'demo');
  await resuming.untilStep('cluster');
  expect([cloud.loadBalancers.size, cloud.attached.size, cloud.diskIds()]).toEqual([0, 0, ['disk-imported']]);
  const { destroyed, left } = succeeded(await resuming.done).result;
  expect(destroyed.map(({ id, name }: any) => id ?? name).sort()).toEqual([
    'disk-data-db-0',
    'disk-data-ledger-0',
    'disk-unclaimed',
    'scratch',
  ]);
  expect(left).toEqual([{ kind: 'volume', name: 'imported', id: 'disk-imported', why: 'the cluster did not make it' }]);
  expect([await vcsim.vms(), home.clusterNames(), cloud.diskIds()]).toEqual([[], [], ['disk-imported']]);
});
