import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DEFAULT_NODE_VERSION } from '../../electron/engine/components/pins.ts';
import { labObstacle } from '../support/machines/lab.ts';
import { endLifeAtFailure } from '../support/machines/life.ts';
import { PATIENTLY, SshCluster } from '../support/machines/ssh-cluster.ts';
import { fetchFrom, runPod, runWebServer, toolboxPod } from '../support/pods.ts';

describe.skipIf(labObstacle())('one host alone, with answers that name no version', () => {
  let cluster: SshCluster;

  beforeAll(async () => void (cluster = await SshCluster.onMachines(1)));
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('is a working cluster of the default Kubernetes', async () => {
    const { kubectl } = cluster;
    await cluster.create({ kubernetesVersion: undefined });
    expect(await cluster.nodes()).toEqual([
      { name: 'host1', isControlPlane: true, ready: true, version: DEFAULT_NODE_VERSION },
    ]);
    expect(JSON.parse(await kubectl('get', '--raw', '/version')).gitVersion).toBe(DEFAULT_NODE_VERSION);

    await cluster.loadToolbox();
    await Promise.all([runWebServer(kubectl), runPod(kubectl, toolboxPod('client', 'sleep inf'))]);
    await expect.poll(() => fetchFrom(kubectl, 'client', 'http://web'), PATIENTLY).toBe('hello');
  });

  test('keeps only the folder of its volume after a delete with --keep-storage', async () => {
    await cluster.ok('delete', '--keep-storage');
    expect(await cluster.lab.machines[0].run('cat /var/lib/slipway/volumes/*/index.html')).toBe('hello\n');
    const isOfVolumes = (line: string) => /\+ file \/var\/lib\/slipway( |\/volumes)/.test(line);
    expect((await cluster.leftovers()).filter((line) => !isOfVolumes(line))).toEqual([]);
  });
});
