// Dead machines and expired tokens in a cloud. Each test carries on from the last.
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Kube } from '../../shared/node/kube/client.ts';
import { HEALTH_CHECK, KUBEADM_CONTROL_PLANE } from '../../shared/node/kube/cluster-api.ts';
import { NODE, reference, SECRET } from '../../shared/node/kube/objects.ts';
import { STORAGE_CLASS, VOLUME } from '../../shared/node/kube/volumes.ts';
import { volumeOnNode } from '../support/clouds/cloud-controllers.ts';
import { runInstalledProviders } from '../support/clouds/installed-providers.ts';
import { createMovableCluster, type MovableCluster } from '../support/clouds/movable-cluster.ts';

const PATIENT = { timeout: 240_000, interval: 500 };
const LONG = { timeout: 900_000 };

const stack = new AsyncDisposableStack();
let demo: MovableCluster;
let kube: Kube;

beforeAll(async () => {
  demo = await createMovableCluster(stack);
  kube = await demo.guest.kube();
}, LONG.timeout);
afterAll(() => stack.disposeAsync(), LONG.timeout);

const vms = async () => (await demo.vcsim.vms()).map(({ name }) => name);
const workers = async () => (await vms()).filter((name) => name.includes('-md-0-'));
const nodes = async () => (await kube.list(NODE)).items.map(({ metadata }) => metadata.name);
const listed = async () => (await demo.home.ok('cluster', 'machines', 'demo')).machines;
const system = () => demo.home.kubectl(demo.home.inCluster('demo', 'system/tmp/kubeconfig'));

function setReady(node: string, status: string, minutesAgo: number) {
  const lastTransitionTime = new Date(Date.now() - minutesAgo * 60_000).toISOString();
  const calm = ['MemoryPressure', 'DiskPressure', 'PIDPressure'].map((type) => ({ type, status: 'False' }));
  const conditions = [{ type: 'Ready', status, lastTransitionTime }, ...calm];
  return kube.patch(reference(NODE, node), { status: { conditions } }, '/status');
}

async function refusal(...args: string[]) {
  const { code, result } = await demo.home.run('--json', 'cluster', 'replace', 'demo', ...args, '--yes');
  expect([code, (await demo.summary()).unfinished]).toEqual([2, undefined]);
  return result.error;
}

async function reconcile() {
  const running = demo.home.start('--json', 'cluster', 'reconcile', 'demo');
  await running.until(({ step }) => step?.waitingFor === 'you to stop it');
  return running;
}

/** No controller manager runs in the guest to take their finalizers off. */
async function removeVolumes() {
  for (const volume of (await kube.list(VOLUME)).items) {
    await kube.patch(volume, { metadata: { finalizers: null } });
    await kube.delete(volume);
  }
}

const noted = (text: string) => (event: any) => event.type === 'note' && event.text.includes(text);

test('resume remakes a machine whose token expired, and spares one that joined meanwhile', LONG, async () => {
  const { home, guest, vcsim } = demo;
  const [first] = await workers();
  guest.boots = false;
  const scaling = home.start('--json', 'cluster', 'scale', 'demo', '--workers', '3');
  await expect.poll(workers, PATIENT).toHaveLength(3);
  await scaling.signal('SIGKILL');
  const [late, joined] = (await demo.vcsim.vms()).filter(({ name }) => name.includes('-md-0-') && name !== first);
  expect((await listed()).filter(({ health }: any) => health === 'joining')).toHaveLength(2);

  await vcsim.giveAddress(joined.name, '10.0.0.99');
  await kube.create({ ...reference(NODE, joined.name), spec: { providerID: `vsphere://${joined.uuid}` } } as any);
  await setReady(joined.name, 'True', 0);
  for (const token of (await kube.list({ ...SECRET, fieldSelector: 'type=bootstrap.kubernetes.io/token' })).items)
    await kube.delete(token);
  guest.boots = true;
  const { notes } = await home.ok('cluster', 'resume', 'demo');

  expect(notes).toEqual([expect.stringContaining(`The join token of ${late.name} expired`)]);
  const now = await workers();
  expect([now.length, now.includes(joined.name), now.includes(late.name)]).toEqual([3, true, false]);
  expect(await nodes()).toEqual(await vms());
});

test('the list shows live health and volumes, and replace refuses what would lose data', LONG, async () => {
  const [holder] = await workers();
  await kube.create(volumeOnNode('scratch', holder));
  await setReady(holder, 'Unknown', 30);
  const [controlPlane, ...rest] = await listed();
  expect(controlPlane).toMatchObject({ role: 'control-plane', health: 'ready', version: expect.stringMatching(/^v1/) });
  expect(rest.find(({ node }: any) => node === holder)).toMatchObject({
    pool: 'demo-md-0',
    instance: expect.stringMatching(/^vsphere:/),
    health: 'not-ready',
    volumes: [{ name: 'scratch' }],
  });
  expect((await demo.home.run('cluster', 'machines', 'demo')).stdout).toMatch(/Not ready for 30m +1\n/);

  expect(await refusal('nonesuch')).toMatchObject({ code: 'no-such-machine' });
  expect(await refusal(controlPlane.name)).toMatchObject({ message: expect.stringContaining('only control plane') });
  expect(await refusal(holder)).toMatchObject({ code: 'storage-choice-needed' });
  expect(await refusal(holder, '--keep-storage')).toMatchObject({ code: 'cannot-keep' });
  expect(await refusal(holder, '--destroy-storage', '--host', 'host9')).toMatchObject({ code: 'invalid-change' });
});

test('reconcile leaves a dead machine that holds a volume, and brings back missing health checks', LONG, async () => {
  const before = await vms();
  const first = await reconcile();
  await first.until(noted('these volumes would go with it: scratch'));
  const verdict = async () =>
    (await system().json('get', 'machines')).items.filter(({ status }: any) =>
      status.conditions.some(({ type, status }: any) => type === 'HealthCheckSucceeded' && status === 'False'),
    );
  await expect.poll(verdict, PATIENT).toHaveLength(1);
  // As a cluster from an earlier release has none.
  await system()('delete', 'machinehealthchecks', '--all');
  await first.signal('SIGKILL');
  expect(await vms()).toEqual(before);
});

test('a verdict from before the system stopped replaces nothing, and a dead machine is replaced', LONG, async () => {
  const [recovered, dead, brief] = await workers();
  await setReady(recovered, 'True', 1);
  await removeVolumes();
  await setReady(dead, 'Unknown', 6);
  const running = await reconcile();
  await running.until(noted(`Replacing ${dead}`));
  await setReady(brief, 'False', 1);
  const settled = async () => (await listed()).filter(({ health }: any) => health === 'ready').length;
  await expect.poll(settled, { ...PATIENT, interval: 3000 }).toBe(3);
  expect((await running.signal('SIGINT')).code).toBe(0);
  const now = await workers();
  expect([now.length, ...[recovered, dead, brief].map((name) => now.includes(name))]).toEqual([3, true, false, true]);
  expect(await nodes()).toEqual(await vms());
});

test(
  'replace resumes after kill -9, takes the volume that it was given, and does not wait for others',
  LONG,
  async () => {
    const { home, guest } = demo;
    const before = await workers();
    const holder = (await listed()).find(({ role, health }: any) => role === 'worker' && health === 'ready').name;
    await kube.create(volumeOnNode('doomed', holder));
    await kube.create(
      volumeOnNode(
        'other',
        before.find((name) => name !== holder)!,
      ),
    );
    guest.boots = false;
    const replacing = home.start('--json', 'cluster', 'replace', 'demo', holder, '--destroy-storage');
    await replacing.untilStep('remove');
    await replacing.signal('SIGKILL');
    expect(await demo.summary()).toMatchObject({ state: 'interrupted', unfinished: 'replace' });

    guest.boots = true;
    expect((await home.ok('cluster', 'resume', 'demo')).cluster.state).toBe('provisioned');
    const now = await workers();
    expect([now.length, before.filter((name) => !now.includes(name))]).toEqual([3, [holder]]);
    expect(await nodes()).toEqual(await vms());
    const volumes = (await kube.list(VOLUME)).items.filter(({ metadata }) => !metadata.deletionTimestamp);
    expect(volumes.map(({ metadata }) => metadata.name)).toEqual(['other']);
  },
);

/** Which of these kinds of storage the cluster refuses as lying on its machines. */
async function refusedStorage() {
  const on = (key: string) => ({
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: ['a'] }] }] },
  });
  const csi = (driver: string) => ({ driver, volumeHandle: 'a' });
  const volumes = {
    folder: { local: { path: '/data' }, nodeAffinity: on('kubernetes.io/hostname') },
    path: { hostPath: { path: '/data' } },
    pinned: { csi: csi('topolvm.io'), nodeAffinity: on('topology.topolvm.io/node') },
    replicated: { csi: csi('driver.longhorn.io') },
    zonal: { csi: csi('ebs.csi.aws.com'), nodeAffinity: on('topology.kubernetes.io/zone') },
    share: { nfs: { server: 'files.example.test', path: '/data' } },
  };
  const common = { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'] };
  const objects = [
    ...Object.entries(volumes).map(([name, spec]) => ({ ...VOLUME, metadata: { name }, spec: { ...common, ...spec } })),
    { ...STORAGE_CLASS, metadata: { name: 'local-class' }, provisioner: 'rancher.io/local-path' },
    { ...STORAGE_CLASS, metadata: { name: 'disk-class' }, provisioner: 'ebs.csi.aws.com' },
  ];
  const refused: string[] = [];
  for (const object of objects) {
    await kube.apply(object, undefined, { dryRun: true }).catch((error) => {
      expect(error.message).toContain('slipway cluster move demo --back');
      refused.push(object.metadata.name);
    });
  }
  return refused;
}

test('after a move its manager replaces a dead machine, unless machines hold volumes', LONG, async () => {
  const { home, guest } = demo;
  for (const name of await workers()) await setReady(name, 'True', 1);
  await using _providers = runInstalledProviders(kube, guest.kubeconfig, home.file('providers'));
  const limits = (items: any[]) => items.map(({ spec }) => spec.remediation.triggerIf.unhealthyLessThanOrEqualTo);
  const renewal = async () => (await kube.list<any>(KUBEADM_CONTROL_PLANE)).items[0].spec.rollout?.before;
  const { notes } = await home.ok('cluster', 'move', 'demo', '--to-self');
  expect(notes).toContainEqual(expect.stringContaining('report a dead machine and not replace it'));
  expect(limits((await kube.list(HEALTH_CHECK)).items)).toEqual([0, 0]);
  expect(await renewal()).toBeUndefined();
  await home.ok('cluster', 'move', 'demo', '--back');

  await removeVolumes();
  await home.ok('cluster', 'move', 'demo', '--to-self');
  expect(await renewal()).toEqual({ certificatesExpiryDays: 30 });
  await expect.poll(refusedStorage, PATIENT).toEqual(['folder', 'path', 'pinned', 'replicated', 'local-class']);
  await home.ok('cluster', 'move', 'demo', '--back');
  await expect.poll(refusedStorage, PATIENT).toEqual([]);
  const running = await reconcile();
  expect((await system().json('get', 'kubeadmcontrolplanes')).items[0].spec.rollout?.before).toBeUndefined();
  expect(limits((await system().json('get', 'machinehealthchecks')).items)).toEqual([0, 0]);
  await running.signal('SIGINT');

  await home.ok('cluster', 'move', 'demo', '--to-self');
  const [dead] = await workers();
  await setReady(dead, 'Unknown', 6);
  const isReplaced = (now: string[]) => now.length === 3 && !now.includes(dead);
  await expect.poll(workers, PATIENT).toSatisfy(isReplaced);
  expect(await nodes()).not.toContain(dead);
});
