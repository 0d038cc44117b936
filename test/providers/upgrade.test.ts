// Each upgrade replaces every machine, which takes too long for `npm test`.
import { expect, test } from 'vitest';
import { NODE } from '../../shared/node/kube/objects.ts';
import { classTemplate } from '../support/clouds/class-template.ts';
import { startVsphereSite } from '../support/clouds/movable-cluster.ts';
import { TestHome } from '../support/home.ts';

test.for(['the default template', 'a ClusterClass'])(
  'with %s, an upgrade’s image is corrected, and it resumes after kill -9',
  { timeout: 1_200_000 },
  async (kind) => {
    await using home = new TestHome();
    const { vcsim, guest, answersFile } = await startVsphereSite(home);
    const template = kind === 'a ClusterClass' ? home.file('template.yaml', classTemplate(guest)) : undefined;
    await home.ok('cluster', 'create', '-f', answersFile({ workers: 1, template }));
    const names = async () => (await vcsim.vms()).map(({ name }) => name);
    const old = await names();

    const upgradeWith = (image: string) =>
      home.start('--json', 'cluster', 'upgrade', 'demo', '--to', '1.35.0', '--set', `VSPHERE_TEMPLATE=${image}`);
    const wrong = upgradeWith('no-such-image');
    await wrong.until(({ trouble }) => trouble?.message.includes('no-such-image'));
    expect((await wrong.signal('SIGINT')).code).toBe(130);

    guest.boots = false;
    const upgrading = upgradeWith(vcsim.nextTemplate);
    await expect.poll(names, { timeout: 300_000, interval: 1000 }).toHaveLength(3);
    await upgrading.signal('SIGKILL');
    const added = (await names()).filter((name) => !old.includes(name));
    expect(added, 'the control plane goes first').toEqual([expect.not.stringMatching(/-(md-0|main)-/)]);
    expect((await home.ok('cluster', 'list')).clusters).toMatchObject([
      { state: 'interrupted', unfinished: 'upgrade-cluster' },
    ]);

    guest.boots = true;
    expect((await home.ok('cluster', 'resume', 'demo')).cluster).toMatchObject({
      state: 'provisioned',
      kubernetesVersion: 'v1.35.0',
    });
    const now = await names();
    expect([now.length, now.filter((name) => old.includes(name)), now.includes(added[0])]).toEqual([2, [], true]);
    const nodes = (await (await guest.kube()).list<any>(NODE)).items;
    expect(nodes.map(({ status }) => status.nodeInfo.kubeletVersion)).toEqual(['v1.35.0', 'v1.35.0']);

    const reconciling = home.start('--json', 'cluster', 'reconcile', 'demo');
    await reconciling.until(({ step }) => step?.waitingFor === 'you to stop it');
    const { items } = await home
      .kubectl(home.inCluster('demo', 'system/tmp/kubeconfig'))
      .json('get', 'vspheremachines');
    expect(items.map(({ spec }: any) => spec.template)).toEqual([vcsim.nextTemplate, vcsim.nextTemplate]);
    expect((await reconciling.signal('SIGINT')).code).toBe(0);

    await home.ok('cluster', 'delete', 'demo', '--yes');
    expect(await names()).toEqual([]);
  },
);
