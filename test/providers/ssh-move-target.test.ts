import { describe, expect, test } from 'vitest';
import { createMovableCluster } from '../support/clouds/movable-cluster.ts';
import { Lab, labObstacle } from '../support/machines/lab.ts';
import { PATIENTLY } from '../support/machines/ssh-cluster.ts';
import { KUBERNETES } from '../support/machines/versions.ts';

describe.skipIf(labObstacle())('a cluster on a host with no registry', () => {
  test('manages a cloud cluster, and is not deleted meanwhile', { timeout: 1_200_000 }, async () => {
    await using stack = new AsyncDisposableStack();
    const lab = stack.use(await Lab.start(1));
    const { home, vcsim } = await createMovableCluster(stack, lab.ip(2));
    const hub = {
      name: 'hub',
      platform: 'ssh',
      kubernetesVersion: KUBERNETES.usual,
      hosts: [{ address: lab.machines[0].address }],
      variables: { SSH_CONFIG: lab.sshConfig },
    };
    await home.ok('cluster', 'create', '-f', home.file('hub.yaml', JSON.stringify(hub)));

    const moved = await home.ok('cluster', 'move', 'demo', '--to-kubeconfig', home.inCluster('hub', 'kubeconfig'));
    expect(moved.cluster.state).toBe('moved');
    await home.kubectl('hub')('scale', 'machinedeployment/demo-md-0', '--replicas=2');
    await expect.poll(() => vcsim.vms(), PATIENTLY).toHaveLength(3);
    expect((await home.run('--json', 'cluster', 'delete', 'hub', '--yes')).result.error.code).toBe('may-cost');
  });
});
