// One life of a cluster on real guests, the same on every cloud. Each test goes on from the one before.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { endLifeAtFailure } from '../machines/life.ts';
import { PATIENTLY } from '../machines/ssh-cluster.ts';
import { KUBERNETES } from '../machines/versions.ts';
import { fetchFrom, runPod, toolboxPod } from '../pods.ts';
import { CloudCluster } from './cloud-cluster.ts';
import type { CloudStarter } from './guests.ts';
import { AGENT_REPOSITORY } from './published-images.ts';

const MODEL = ['-m', 'shop', '--cluster', 'demo'];
const ON_CONTROL_PLANE = {
  nodeSelector: { 'node-role.kubernetes.io/control-plane': '' },
  tolerations: [{ operator: 'Exists' }],
};

export function liveOn(cloud: CloudStarter) {
  let cluster: CloudCluster;
  let atTheStart: unknown;
  let [version, workers] = [KUBERNETES.older, 1];

  beforeAll(async () => {
    cluster = await CloudCluster.on(cloud);
    atTheStart = await cluster.guests.cloud.inventory();
  });
  endLifeAtFailure(() => cluster);
  afterEach(() => void expect(cluster.guests.faults.splice(0)).toEqual([]));
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  const upgrade = () => ['--to', KUBERNETES.usual, ...cluster.guests.cloud.upgradeArgs(KUBERNETES.usual)];

  /** Every instance is a ready node, to which the cloud controller manager has given its id and address. */
  async function expectNodes() {
    const nodes = await cluster.nodes();
    const roles = [true, ...Array(workers).fill(false)];
    expect(nodes.map(({ isControlPlane, ready, version }) => [isControlPlane, ready, version])).toEqual(
      roles.map((role) => [role, true, version]),
    );
    expect(new Set(nodes.map(({ guest }) => guest?.name))).toEqual(new Set(await cluster.guests.cloud.instances()));
    expect(nodes.map(({ address }) => address)).toEqual(nodes.map(({ guest }) => guest.ip));
    return nodes;
  }

  test('create boots each machine from the user data that the provider gave it', async () => {
    await cluster.create(version, { workers });
    for (const { guest } of await expectNodes())
      expect(await guest.run('cloud-init status --wait')).toContain('status: done');
  });

  test('the example bundle runs, and is reached from another machine', async () => {
    const { home, kubectl } = cluster;
    await home.ok('model', 'add', 'shop', '--cluster', 'demo', '--image-repository', AGENT_REPOSITORY, '--no-push');
    expect(await home.ok('app', 'deploy', 'example:web-and-db', ...MODEL)).toMatchObject({
      applications: [
        { application: 'web', units: [{ status: 'active', message: expect.stringContaining('with db') }] },
        { application: 'db', units: [{ status: 'active' }] },
      ],
    });
    await runPod(kubectl, toolboxPod('client', 'sleep inf', {}, ON_CONTROL_PLANE));
    const page = () => fetchFrom(kubectl, 'client', 'http://web.shop.svc.cluster.local:8080');
    await expect.poll(page, PATIENTLY).not.toBe('');
  });

  test('its volume holds back an upgrade, until the model is removed', async () => {
    expect((await cluster.start('upgrade', ...upgrade()).done).result.error.code).toBe('storage-choice-needed');
    await cluster.home.ok('model', 'remove', 'shop', '--cluster', 'demo', '--yes', '--destroy-storage');
    await expect.poll(() => cluster.kubectl('get', 'persistentvolumes', '-o', 'name'), PATIENTLY).toBe('');
  });

  test('scale adds a worker', async () => {
    await cluster.ok('scale', '--workers', String(++workers));
    await expectNodes();
  });

  test('a machine that has died is replaced', async () => {
    const dead = (await cluster.nodes()).at(-1);
    await dead.guest.powerOff();
    const unready = async () =>
      (await cluster.home.ok('cluster', 'machines', 'demo')).machines.filter(({ health }: any) => health !== 'ready');
    await expect.poll(unready, { ...PATIENTLY, interval: 10_000 }).toMatchObject([{ node: dead.name }]);
    await cluster.ok('replace', (await unready())[0].name);
    expect((await expectNodes()).map(({ name }) => name)).not.toContain(dead.name);
  });

  test('moved to itself, its own pods remove a worker, and it is taken back', async () => {
    const { kubectl, guests } = cluster;
    expect((await cluster.ok('move', '--to-self')).cluster.state).toBe('moved');
    const [group] = (await kubectl.json('get', 'machinedeployments')).items.filter(({ spec }: any) => spec.replicas);
    await kubectl('scale', 'machinedeployment', group.metadata.name, `--replicas=${group.spec.replicas - 1}`);
    workers -= 1;
    await expect.poll(guests.cloud.instances, PATIENTLY).toHaveLength(workers + 1);
    await expect.poll(async () => (await kubectl.json('get', 'machines')).items, PATIENTLY).toHaveLength(workers + 1);
    expect((await cluster.ok('move', '--back')).cluster.state).toBe('provisioned');
    await expectNodes();
  });

  test('an upgrade replaces every machine', async () => {
    await cluster.ok('upgrade', ...upgrade());
    version = KUBERNETES.usual;
    await expectNodes();
  });

  test('delete leaves the account as it was, and no guest', async () => {
    const { home, guests } = cluster;
    await cluster.ok('delete');
    expect(await guests.cloud.inventory()).toEqual(atTheStart);
    await expect.poll(() => guests.lab.machines.filter(({ isOn }) => isOn), PATIENTLY).toHaveLength(0);
    expect([...home.clusterNames(), ...home.processes()]).toEqual([]);
  });
}
