import { expect, test } from 'vitest';
import { DAEMON_SET, isTrue, NODE } from '../../shared/node/kube/objects.ts';
import { startVsphereSite } from '../support/clouds/movable-cluster.ts';
import { TestHome } from '../support/home.ts';

test('with no pod network, a create ends once every machine has joined', { timeout: 600_000 }, async () => {
  await using home = new TestHome();
  const { guest, answersFile } = await startVsphereSite(home);
  guest.hasPodNetwork = false;
  const file = answersFile({ controlPlanes: 2, workers: 1 });
  const { notes } = await home.ok('cluster', 'create', '-f', file, '--set', 'POD_NETWORK=none');
  expect(notes).toContainEqual(expect.stringContaining('no pod network'));

  const kube = await guest.kube();
  expect((await kube.list(NODE)).items.map((node) => isTrue(node, 'Ready'))).toEqual([false, false, false]);
  expect((await kube.list(DAEMON_SET, 'kube-system')).items.map(({ metadata }) => metadata.name)).toEqual([
    'vsphere-cpi',
  ]);
});
