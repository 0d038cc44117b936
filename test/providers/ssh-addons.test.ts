// The pod network, metrics and storage of an `ssh` cluster, on awkward hosts. Each test goes on from the one before.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AddonProbes, networkPolicy } from '../support/machines/addon-probes.ts';
import { labObstacle } from '../support/machines/lab.ts';
import { endLifeAtFailure } from '../support/machines/life.ts';
import type { Machine } from '../support/machines/machine.ts';
import { PATIENTLY, SshCluster } from '../support/machines/ssh-cluster.ts';
import { fetchFrom } from '../support/pods.ts';

const OWN_TOOLS = 'PATH=/opt/slipway/bin:$PATH;';
/** An interface that leads nowhere. */
const MISLEADING_ROUTE = `ip link add other up type veth peer name void; ip link set void up
  ip address add 192.0.2.2/24 dev other; ip route replace default via 192.0.2.1`;

describe.skipIf(labObstacle())('the add-ons of two hosts', () => {
  let cluster: SshCluster;
  let probes: AddonProbes;
  let first: Machine;
  let second: Machine;

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(2);
    [first, second] = cluster.lab.machines;
    probes = new AddonProbes(cluster.kubectl, cluster.lab.machines);
  });
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('come up where one host has no default route, and that of the other leads elsewhere', async () => {
    await first.run('ip route delete default');
    await second.run(MISLEADING_ROUTE);
    await cluster.create({ hosts: cluster.lab.machines.map(({ address, ip }) => ({ address, nodeAddress: ip })) });
    await cluster.loadToolbox();
    await probes.start();
  });

  test('carry traffic, though the hosts drop what they would forward', async () => {
    for (const machine of [first, second]) await machine.run(`${OWN_TOOLS} iptables -P FORWARD DROP`);
    await probes.expectTraffic();
    expect(await second.run('ip route show 10.96.0.0/12')).toBe('');
  });

  test.for(['Ingress', 'Egress'] as const)('deny, then allow, by a policy on %s', (side) => probes.expectPolicy(side));

  test("keep two policies apart whose namespace and name run together alike, and leave a host's own rules", async () => {
    const { kubectl } = cluster;
    const page = () => fetchFrom(kubectl, 'left', 'http://right');
    await second.run(`${OWN_TOOLS} ipset create banned hash:ip; iptables -A INPUT -s 192.0.2.9 --set-counters 7 7`);
    await kubectl.apply(networkPolicy('sweb', 'right', { policyTypes: ['Ingress'] }));
    await expect.poll(page, PATIENTLY).toBe('');
    await second.run(`${OWN_TOOLS} ipset add banned 192.0.2.9`);

    await kubectl('create', 'namespace', 'defaults');
    await kubectl.apply(networkPolicy('web', 'right', { ingress: [{}] }, 'defaults'));
    const sets = async () => (await second.run(`${OWN_TOOLS} ipset list -name`)).match(/^KUBE-DST-/gm);
    await expect.poll(sets, PATIENTLY).toHaveLength(2);
    expect(await page()).toBe('');
    expect(await second.run(`${OWN_TOOLS} ipset save banned`)).toContain('add banned 192.0.2.9');
    // A rule that had been written again would have lost its counts.
    expect(await second.run(`${OWN_TOOLS} iptables-save -c`)).toContain('[7:7] -A INPUT -s 192.0.2.9');
    await kubectl('delete', 'networkpolicy', '--all', '--all-namespaces');
    await expect.poll(sets, PATIENTLY).toBeNull();
    const chains = await second.run(`${OWN_TOOLS} iptables-save -t filter`);
    expect(chains.match(/^:KUBE-NWPLCY-\S+/gm)).toEqual([':KUBE-NWPLCY-DEFAULT']);
  });

  test('measure nodes and pods, and keep a volume on its host', async () => {
    await probes.expectMetrics();
    await probes.expectVolume();
  });

  test('do all of it again after a host has rebooted', async () => {
    await second.reboot();
    await probes.expectTraffic();
    await probes.expectPolicy('Ingress');
    await probes.expectPolicy('Egress');
    await probes.expectMetrics();
    await probes.expectVolume();
  });

  test("remove a volume's folder with its claim", () => probes.finish());

  test('let a node be drained, and run on the other', async () => {
    const drain = ['drain', second.name, '--ignore-daemonsets', '--delete-emptydir-data', '--timeout=240s'];
    await cluster.kubectl(...drain);
    await cluster.kubectl('wait', '--for=condition=Available', 'deployments', '--all', '-A', '--timeout=240s');
    const there = ['--field-selector', `spec.nodeName=${second.name}`, '-o', 'jsonpath={..containers[*].name}'];
    expect(await cluster.kubectl('get', 'pods', '-A', ...there)).toBe('kube-proxy pod-network');
  });
});
