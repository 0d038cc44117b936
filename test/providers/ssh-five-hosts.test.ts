// One life of three control planes and two workers behind a virtual IP. Each test goes on from the one before.
import { once } from 'node:events';
import { request } from 'node:https';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { labObstacle } from '../support/machines/lab.ts';
import { endLifeAtFailure } from '../support/machines/life.ts';
import type { Machine } from '../support/machines/machine.ts';
import { PATIENTLY, SshCluster, untilKubeadm } from '../support/machines/ssh-cluster.ts';
import { KUBERNETES } from '../support/machines/versions.ts';
import { Writer } from '../support/machines/writer.ts';
import { fetchFrom, runPod, runWebServer, toolboxPod } from '../support/pods.ts';

const LONG = ['--timeout=25m'];

/** Ends every SSH session while `kubeadm join` runs, and admits no new one until it has finished. */
async function cutSshDuringJoin(machine: Machine) {
  await untilKubeadm(machine, 'join');
  await machine.run(`systemctl kill --signal=KILL ssh; systemctl stop ssh
    while ps -C kubeadm >/dev/null; do sleep .5; done; systemctl start ssh`);
}

describe.skipIf(labObstacle())('three control planes and two workers', { timeout: 1_800_000 }, () => {
  let cluster: SshCluster;
  let controlPlanes: Machine[];
  let workers: Machine[];
  let spare: Machine;
  let dead: Machine;

  const startWriter = (prefix: string) => new Writer(cluster.home.inCluster(cluster.name, 'kubeconfig'), prefix);
  const nodesAt = (version: string) =>
    [...controlPlanes, ...workers]
      .map((one) => ({ name: one.name, isControlPlane: controlPlanes.includes(one), ready: true, version }))
      .toSorted((a, b) => a.name.localeCompare(b.name));
  const nodes = () => cluster.nodes().catch(() => []);

  async function holdersOfAddress() {
    const on = cluster.lab.machines.filter(({ isOn }) => isOn);
    const found = await Promise.all(on.map((one) => one.run(`ip -oneline address show to ${cluster.lab.virtualIp}`)));
    return on.filter((_, index) => found[index]);
  }

  /** As etcd itself lists them. */
  async function etcdMembers() {
    const [first] = controlPlanes;
    const read = (name: string) => first.run(`cat /etc/kubernetes/pki/etcd/${name}`);
    const [ca, cert, key] = await Promise.all(['ca.crt', 'peer.crt', 'peer.key'].map(read));
    const call = request(`https://${first.ip}:2379/v3/cluster/member/list`, { method: 'POST', ca, cert, key });
    const [response] = await once(call.end('{}'), 'response');
    return ((await json(response)) as any).members.map(({ name }) => name).toSorted();
  }

  /** The file was written once, on a volume, before anything happened to the cluster. */
  async function expectServed() {
    await cluster.kubectl('delete', 'pod', 'client', 'web', '--ignore-not-found');
    await Promise.all([runWebServer(cluster.kubectl), runPod(cluster.kubectl, toolboxPod('client', 'sleep inf'))]);
    await expect.poll(() => fetchFrom(cluster.kubectl, 'client', 'http://web/kept'), PATIENTLY).toBe('from the start');
  }

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(6);
    const { machines } = cluster.lab;
    [controlPlanes, workers, spare] = [machines.slice(0, 3), machines.slice(3, 5), machines[5]];
  });
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('come up, though SSH is cut while a control plane and a worker join', async () => {
    const hosts = cluster.lab.machines.map((one) => ({
      address: one.address,
      role: workers.includes(one) ? 'worker' : 'control-plane',
    }));
    const variables = { VIRTUAL_IP: cluster.lab.virtualIp };
    const answers = { kubernetesVersion: KUBERNETES.older, controlPlanes: 3, workers: 2, hosts, variables };
    await Promise.all([cluster.create(answers, ...LONG), ...[controlPlanes[1], workers[0]].map(cutSshDuringJoin)]);

    expect(await cluster.nodes()).toEqual(nodesAt(KUBERNETES.older));
    expect(await etcdMembers()).toEqual(['host1', 'host2', 'host3']);
    expect(await holdersOfAddress()).toHaveLength(1);
    expect(await cluster.leftovers([spare])).toEqual([]);

    await cluster.loadToolbox();
    await runWebServer(cluster.kubectl);
    await cluster.kubectl('exec', 'web', '--', 'sh', '-c', 'echo from the start >/data/kept');
    // A drain may not evict a pod that nothing would make again.
    await cluster.kubectl('delete', 'pod', 'web');
  });

  test('are upgraded in place while a client writes, and no acknowledged write is lost', async () => {
    const machineNames = async () => (await cluster.ok('machines')).machines.map(({ name }) => name);
    const before = await machineNames();
    await using writer = startWriter('upgrade');
    await cluster.ok('upgrade', '--to', KUBERNETES.usual, ...LONG);
    const { acknowledged, lost } = await writer.finish(cluster.kubectl);
    expect(acknowledged).toBeGreaterThan(0);
    expect(lost).toEqual([]);

    expect(await cluster.nodes()).toEqual(nodesAt(KUBERNETES.usual));
    const ofKubernetes = ['-n', 'kube-system', '-o', 'jsonpath={.items[*].spec.containers[*].image}'];
    const images = (await cluster.kubectl('get', 'pods', ...ofKubernetes)).match(/\/kube-\S+/g)!;
    expect(images.filter((image) => !image.endsWith(KUBERNETES.usual))).toEqual([]);
    expect(await machineNames()).toEqual(before);
    await expectServed();
  });

  test('the address moves when its holder is powered off, and the spare replaces that host', async () => {
    [dead] = await holdersOfAddress();
    await using writer = startWriter('power-cut');
    await dead.powerOff();
    const survivor = controlPlanes.find((one) => one !== dead)!;
    const healthOfDead = async () =>
      (await cluster.ok('machines')).machines.find(({ host }) => host === dead.address).health;
    await expect.poll(healthOfDead, { ...PATIENTLY, interval: 5000 }).toBe('not-ready');
    expect(await holdersOfAddress()).toHaveLength(1);

    const refused = await cluster.start('replace', survivor.name).done;
    expect(refused).toMatchObject({ code: 2, result: { error: { code: 'no-quorum' } } });
    await cluster.ok('replace', dead.name, ...LONG);
    const { acknowledged, lost } = await writer.finish(cluster.kubectl);
    expect(acknowledged).toBeGreaterThan(0);
    expect(lost).toEqual([]);

    controlPlanes = [...controlPlanes.filter((one) => one !== dead), spare];
    expect(await cluster.nodes()).toEqual(nodesAt(KUBERNETES.usual));
    expect(await etcdMembers()).toEqual(controlPlanes.map(({ name }) => name));
  });

  test('the replaced host does no harm when it comes back, and can be cleaned', async () => {
    await dead.powerOn();
    await expect.poll(() => dead.attempt('ps -C keepalived'), PATIENTLY).toMatchObject({ code: 0 });
    expect((await holdersOfAddress()).map(({ name }) => name)).not.toContain(dead.name);
    await cluster.ok('clean-host', dead.address);
    expect(await cluster.leftovers([dead])).toEqual([]);
    expect(await cluster.nodes()).toEqual(nodesAt(KUBERNETES.usual));
  });

  test('a control plane and the worker with the volume come back by themselves after a reboot', async () => {
    const volumeNode = await cluster.kubectl('get', 'pod', 'web', '-o', 'jsonpath={.spec.nodeName}');
    const rebooted = [...(await holdersOfAddress()), workers.find(({ name }) => name === volumeNode)!];
    await Promise.all(rebooted.map((one) => one.reboot()));

    for (const one of rebooted) {
      const bootId = (await one.run('cat /proc/sys/kernel/random/boot_id')).trim();
      const reported = () => cluster.kubectl.attempt('get', 'node', one.name, '-o', 'jsonpath={..bootID}');
      await expect.poll(reported, PATIENTLY).toMatchObject({ stdout: bootId });
    }
    await expect.poll(nodes, PATIENTLY).toEqual(nodesAt(KUBERNETES.usual));
    await expectServed();
  });

  test('delete leaves all six hosts as they were', async () => {
    await cluster.ok('delete', '--destroy-storage', ...LONG);
    expect(await cluster.leftovers()).toEqual([]);
    expect([...cluster.home.clusterNames(), ...cluster.home.processes()]).toEqual([]);
  });
});
