// A cluster moves into itself, where the real controllers take it over, and comes back.
import { expect, test } from 'vitest';
import { MACHINE } from '../../../shared/node/kube/cluster-api.ts';
import { isTrue } from '../../../shared/node/kube/objects.ts';
import { runInstalledProviders } from '../../support/clouds/installed-providers.ts';
import { clusterIn, createMovableCluster } from '../../support/clouds/movable-cluster.ts';

const PATIENT = { timeout: 240_000, interval: 500 };

test('a cluster keeps its VMs through a move to itself and back, and is then deleted from here', async () => {
  await using stack = new AsyncDisposableStack();
  const { home, guest, vcsim } = await createMovableCluster(stack);
  const target = await guest.kube();
  const vms = await vcsim.vms();
  const providers = stack.use(new AsyncDisposableStack());
  providers.use(runInstalledProviders(target, guest.kubeconfig, home.file('providers')));

  const moved = await home.ok('cluster', 'move', 'demo', '--to-self');
  expect(moved.cluster).toMatchObject({ state: 'moved', cloud: { movedTo: 'the cluster itself' } });
  await expect.poll(async () => isTrue(await clusterIn(target), 'Available'), PATIENT).toBe(true);
  expect((await target.list(MACHINE)).items).toHaveLength(vms.length);
  expect(await vcsim.vms()).toEqual(vms);
  expect((await home.run('--json', 'cluster', 'scale', 'demo', '--workers=2', '--yes')).result.error.code).toBe(
    'moved',
  );

  expect((await home.ok('cluster', 'move', 'demo', '--back')).cluster.state).toBe('provisioned');
  expect([await clusterIn(target), await vcsim.vms()]).toEqual([undefined, vms]);
  await providers.disposeAsync();

  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect([await vcsim.vms(), home.clusterNames()]).toEqual([[], []]);
}, 900_000);
