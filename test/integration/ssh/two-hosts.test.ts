// One life of a cluster on two machines that boot as bare Debian. Each test goes on from the one before.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { succeeded } from '../../support/command.ts';
import { labObstacle } from '../../support/machines/lab.ts';
import { endLifeAtFailure } from '../../support/machines/life.ts';
import { PATIENTLY, SshCluster, untilKubeadm } from '../../support/machines/ssh-cluster.ts';
import { KUBERNETES } from '../../support/machines/versions.ts';
import { fetchFrom, runPod, runWebServer, toolboxPod } from '../../support/pods.ts';

const MODEL = ['-m', 'shop', '--cluster', 'demo'];
const ON_CONTROL_PLANE = { nodeSelector: { 'kubernetes.io/hostname': 'host1' }, tolerations: [{ operator: 'Exists' }] };

describe.skipIf(labObstacle())('two bare hosts', () => {
  let cluster: SshCluster;
  const page = () => fetchFrom(cluster.kubectl, 'client', 'http://web.default.svc.cluster.local');

  beforeAll(async () => void (cluster = await SshCluster.onMachines(2)));
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('become a cluster, though Slipway is killed while kubeadm runs', async () => {
    const [first] = cluster.lab.machines;
    expect((await first.attempt('which iptables runc containerd kubeadm kubelet')).stdout).toBe('');

    const create = cluster.startCreate();
    await Promise.race([untilKubeadm(first, 'init'), create.done.then(succeeded)]);
    process.kill(create.pid, 'SIGKILL');
    await create.done;
    await expect.poll(() => cluster.home.processes(), PATIENTLY).toEqual([]);
    expect(await cluster.summary()).toMatchObject({ state: 'interrupted' });

    expect((await cluster.ok('resume')).cluster).toMatchObject({ state: 'provisioned' });
    expect(await cluster.nodes()).toEqual([
      { name: 'host1', isControlPlane: true, ready: true, version: KUBERNETES.usual },
      { name: 'host2', isControlPlane: false, ready: true, version: KUBERNETES.usual },
    ]);
    expect(cluster.home.processes()).toEqual([]);
  });

  test('a pod reaches a Service on the other host by name, and is served from a volume', async () => {
    const { kubectl, lab } = cluster;
    await cluster.loadToolbox();
    await Promise.all([
      runWebServer(kubectl),
      runPod(kubectl, toolboxPod('client', 'sleep inf', {}, ON_CONTROL_PLANE)),
    ]);
    expect(await kubectl('get', 'pods', 'client', 'web', '-o', 'jsonpath={..nodeName}')).toBe('host1 host2');
    await expect.poll(page, PATIENTLY).toBe('hello');
    expect(await lab.machines[1].run('cat /var/lib/slipway/volumes/*/index.html')).toBe('hello\n');
  });

  test('a NetworkPolicy shuts that pod out, until it has the label', async () => {
    const from = [{ podSelector: { matchLabels: { trusted: 'yes' } } }];
    await cluster.kubectl.apply({
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: { name: 'web' },
      spec: { podSelector: { matchLabels: { app: 'web' } }, ingress: [{ from }] },
    });
    await expect.poll(page, PATIENTLY).toBe('');
    await cluster.kubectl('label', 'pod', 'client', 'trusted=yes');
    await expect.poll(page, PATIENTLY).toBe('hello');
  });

  test('the example bundle runs, with no registry', async () => {
    await cluster.home.ok('model', 'add', 'shop', '--cluster', 'demo');
    expect(await cluster.home.ok('app', 'deploy', 'example:web-and-db', ...MODEL)).toMatchObject({
      applications: [
        { application: 'web', units: [{ status: 'active', message: expect.stringContaining('with db') }] },
        { application: 'db', units: [{ status: 'active' }] },
      ],
    });
  });

  test('metrics is removed and added again, while the network and the storage in use stay', async () => {
    const addon = (...words: string[]) => cluster.home.run('--json', 'addon', ...words, '--cluster', 'demo');
    expect((await addon('remove', 'pod-network')).result.error.code).toBe('addon-essential');
    expect((await addon('remove', 'storage')).result.error.message).toContain('(claim default/data)');
    succeeded(await addon('remove', 'metrics'));
    expect((await cluster.kubectl.attempt('get', 'apiservice', 'v1beta1.metrics.k8s.io')).stderr).toContain('NotFound');
    const states = async () => (await addon('list')).result.addons.map(({ state }) => state);
    expect(await states()).toEqual(['ready', 'absent', 'ready']);
    succeeded(await addon('add', 'metrics'));
    expect(await states()).toEqual(['ready', 'ready', 'ready']);
  });

  test('both nodes report their use of CPU and memory', async () => {
    const top = async () => (await cluster.kubectl.attempt('top', 'nodes', '--no-headers')).stdout;
    await expect.poll(top, PATIENTLY).toMatch(/^host1 +\d+m .* \d+Mi .*\nhost2 +\d+m .* \d+Mi /);
  });

  test('delete asks about the volumes, and then leaves both hosts as they were', async () => {
    const undecided = await cluster.start('delete').done;
    expect(undecided).toMatchObject({ code: 2, stdout: expect.stringContaining('--destroy-storage') });
    expect(await page()).toBe('hello');

    await cluster.ok('delete', '--destroy-storage');
    expect(await cluster.leftovers()).toEqual([]);
    expect([...cluster.home.clusterNames(), ...cluster.home.processes()]).toEqual([]);
  });
});
