// Images reach the hosts of an ssh cluster with no registry. Each test goes on from the one before.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { imageSource, OTHER_CPU } from '../support/image-archives.ts';
import { labObstacle } from '../support/machines/lab.ts';
import type { Machine } from '../support/machines/machine.ts';
import { PATIENTLY, SshCluster } from '../support/machines/ssh-cluster.ts';
import { startAlias } from '../support/relays.ts';

const MODEL = ['-m', 'shop', '--cluster', 'demo'];

describe.skipIf(labObstacle())('one host behind the user’s balancer, and a spare', () => {
  let cluster: SshCluster;
  let balancer: string;
  let pods = 0;
  const archiveOf = (word: string, cpu?: string) =>
    imageSource(cluster.home.folder, word)('oci-archive', 'app:dev', cpu);
  const imagesOn = (machine: Machine) => machine.run('/opt/slipway/bin/ctr -n k8s.io images list -q');

  /** The WORD of the image that the host has as `app:dev`. */
  async function wordOn(nodeName: string) {
    const name = `word-${pods++}`;
    const containers = [{ name, image: 'app:dev', command: ['/busybox', 'sh', '-c', 'echo $WORD'] }];
    const spec = { nodeName, containers, restartPolicy: 'Never' };
    await cluster.kubectl.apply({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec });
    await cluster.kubectl('wait', '--for=jsonpath={.status.phase}=Succeeded', `pod/${name}`, '--timeout=180s');
    return cluster.kubectl('logs', name);
  }

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(2);
    const { lab, home } = cluster;
    balancer = home.afterwards.use(await startAlias(`https://${lab.machines[0].ip}:6443`, lab.ip(2))).address;
    await cluster.create({ workers: 0, variables: { CONTROL_PLANE_ENDPOINT: balancer } });
  });
  beforeEach(({ onTestFailed }) => onTestFailed(cluster.explain, 120_000));
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('a loaded image runs under its short name, and the spare is left alone', async () => {
    const refused = await cluster.start('load', archiveOf('foreign', OTHER_CPU)).done;
    expect(refused.result.error.code).toBe('wrong-architecture');

    await cluster.ok('load', archiveOf('first'));
    await cluster.home.ok('model', 'add', 'shop', '--cluster', 'demo');
    expect(await wordOn('host1')).toContain('first');
    expect(await cluster.leftovers([cluster.lab.machines[1]])).toEqual([]);
  });

  test('a host that joins later has that image, and runs the model’s units', async () => {
    await cluster.ok('scale', '--workers', '1');
    expect(await cluster.lab.machines[1].run('grep server: /etc/kubernetes/kubelet.conf')).toContain(balancer);
    expect(await imagesOn(cluster.lab.machines[1])).not.toContain('kube-apiserver');
    expect(await wordOn('host2')).toContain('first');
    expect(await imagesOn(cluster.lab.machines[1])).toMatch(/slipway\/jujud-operator/);

    await cluster.kubectl('cordon', 'host1');
    const { applications } = await cluster.home.ok('app', 'deploy', 'example:web-and-db', ...MODEL);
    expect(applications).toMatchObject([{ units: [{ status: 'active' }] }, { units: [{ status: 'active' }] }]);
    const placed = await cluster.kubectl('get', 'pods', '-n', 'shop', 'web-0', 'db-0', '-o', 'jsonpath={..nodeName}');
    expect(placed).toBe('host2 host2');
    await cluster.kubectl('uncordon', 'host1');
  });

  test('a host that is down is named by load, does not stop a model, and catches up', async () => {
    const [, worker] = cluster.lab.machines;
    await worker.cut();
    const { result } = await cluster.start('load', archiveOf('second')).done;
    expect(result.error.message).toContain(`on every host but ${worker.ip}`);
    await cluster.home.ok('model', 'add', 'shop', '--cluster', 'demo');

    await worker.reconnect();
    await expect.poll(async () => (await cluster.nodes()).every(({ ready }) => ready), PATIENTLY).toBe(true);
    await cluster.home.ok('model', 'add', 'shop', '--cluster', 'demo');
    expect([await wordOn('host1'), await wordOn('host2')]).toEqual(Array(2).fill(expect.stringContaining('second')));
  });
});
