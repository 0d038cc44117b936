import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { labObstacle } from '../support/machines/lab.ts';
import { endLifeAtFailure } from '../support/machines/life.ts';
import type { Machine } from '../support/machines/machine.ts';
import { SshCluster } from '../support/machines/ssh-cluster.ts';

const LONG = { timeout: 900_000 };

const LIST_MEMBERS = `python3 -c '
import json, ssl, urllib.request
pki = "/etc/kubernetes/pki/etcd/"
tls = ssl.create_default_context(cafile=pki + "ca.crt")
tls.load_cert_chain(pki + "healthcheck-client.crt", pki + "healthcheck-client.key")
reply = urllib.request.urlopen("https://127.0.0.1:2379/v3/cluster/member/list", b"{}", context=tls)
print(*sorted(member["peerURLs"][0] for member in json.load(reply)["members"]))'`;

/** Ends every kubeadm join as soon as it has added its member to etcd. */
const SPOIL_JOINS = `systemd-run -q --unit=spoiler sh -c 'while sleep .05; do
  [ ! -e /etc/kubernetes/manifests/etcd.yaml ] || for pid in $(pgrep -f "^kubeadm join"); do kill -KILL $pid; done
done'`;

describe.skipIf(labObstacle())('a cluster that starts on one host, and grows through faults', () => {
  let cluster: SshCluster;
  let [first, second, third]: Machine[] = [];
  const failureOf = async (command: string, ...args: string[]) =>
    (await cluster.start(command, ...args).done).result.error;
  const members = async () => (await first.run(LIST_MEMBERS)).trim().split(' ');
  const peerOf = ({ ip }: Machine) => `https://${ip}:2380`;

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(3);
    [first, second, third] = cluster.lab.machines;
  });
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('kubeadm init carries on after a reboot, and leaves no bootstrap data', LONG, async () => {
    const create = cluster.create({
      hosts: [first.address, { address: second.address, pool: 'web' }],
      pools: [
        {
          name: 'web',
          size: 0,
          labels: { tier: 'web', 'node-role.kubernetes.io/web': '' },
          taints: ['only=web:NoSchedule'],
        },
      ],
      variables: { VIRTUAL_IP: cluster.lab.virtualIp },
    });
    await Promise.race([create, first.run('until [ -d /var/lib/etcd/member/wal ]; do sleep .1; done')]);
    await first.reboot();
    await create;
    expect((await cluster.kubectl.json('get', 'node', first.name)).spec.taints).toBeUndefined();
    const { stdout } = await cluster.home.run('cluster', 'logs', cluster.name, '--source', `host/${first.ip}`);
    expect(stdout).toContain('Carrying on from an earlier attempt.');
    expect(await first.run('find /run/kubeadm /var/lib/slipway/host/jobs -type f')).toBe('');
    expect(await cluster.leftovers([second])).toEqual([]);
  });

  test('a restored backup scales a pool onto its spare, with the labels and taints', LONG, async () => {
    const { home, name, kubectl } = cluster;
    home.env.SLIPWAY_PASSPHRASE = 'long enough to pass';
    await home.ok('cluster', 'backup', name, '--output', home.file('backup'));
    await cluster.ok('delete', '--abandon');
    await home.ok('cluster', 'restore', home.file('backup'), '--secrets', 'file');

    const { cluster: summary } = await cluster.ok('scale', '--pool', 'web', '--workers', '1');
    expect(summary).toMatchObject({ nodes: 1, machines: { pools: [{ name: 'web', size: 1 }] } });
    const { metadata, spec } = await kubectl.json('get', 'node', second.name);
    expect(metadata.labels).toMatchObject({ tier: 'web', 'node-role.kubernetes.io/web': '' });
    expect(spec.taints).toContainEqual({ key: 'only', value: 'web', effect: 'NoSchedule' });

    await cluster.ok('scale', '--workers', '0');
    expect((await cluster.nodes()).map((node) => node.name)).toEqual([first.name]);
    expect(await cluster.leftovers([second])).toEqual([]);
  });

  test('a control plane that fails to join fails the run, and leaves no etcd member', LONG, async () => {
    await second.run(SPOIL_JOINS);
    const failure = await failureOf(
      'scale',
      '--control-planes',
      '3',
      '--host',
      second.address,
      '--host',
      third.address,
    );
    expect(failure).toMatchObject({
      code: 'bootstrap-failed',
      message: expect.stringContaining(`failed on ${second.address}`),
    });
    expect(await members()).toEqual([peerOf(first)]);

    await second.run('systemctl stop spoiler');
    await cluster.ok('resume');
    expect(await members()).toEqual([first, second, third].map(peerOf));
    expect((await cluster.nodes()).filter((node) => node.ready && node.isControlPlane)).toHaveLength(3);
  });

  test('a delete names the host that does not answer, and --force finishes it', LONG, async () => {
    await third.cut();
    const failure = await failureOf('delete');
    expect(failure).toMatchObject({
      message: expect.stringContaining(third.address),
      remedy: expect.stringContaining('--force'),
    });
    expect(await cluster.ok('delete', '--force')).toMatchObject({ uncleaned: [third.address] });
    await third.reconnect();
    await third.run('sh /var/lib/slipway/host/clean');
    expect(await cluster.leftovers()).toEqual([]);
  });
});
