// Each upgrade replaces every machine, which takes too long for `npm test`.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CONFIG_MAP, NODE, reference } from '../../shared/node/kube/objects.ts';
import { classTemplate } from '../support/clouds/class-template.ts';
import { startVsphereSite } from '../support/clouds/movable-cluster.ts';
import { TestHome } from '../support/home.ts';

test.for(['the default template', 'a ClusterClass'])(
  'with %s, an upgrade refuses a missing image, and it resumes after kill -9',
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
    const wrong = await upgradeWith('no-such-image').done;
    expect([wrong.code, wrong.stdout]).toEqual([2, expect.stringContaining('no-such-image')]);
    expect((await home.ok('cluster', 'list')).clusters).toMatchObject([{ state: 'provisioned' }]);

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

test(
  'an unfinished upgrade is taken back, or pointed elsewhere, until a control plane has joined',
  { timeout: 1_200_000 },
  async () => {
    await using home = new TestHome();
    const { vcsim, guest, answersFile } = await startVsphereSite(home);
    const { cluster: created } = await home.ok('cluster', 'create', '-f', answersFile({ workers: 1 }));
    const names = async () => (await vcsim.vms()).map(({ name }) => name).toSorted();
    const old = await names();
    const upgrade = (version: string) =>
      home.start(
        '--json',
        'cluster',
        'upgrade',
        'demo',
        '--to',
        version,
        '--set',
        `VSPHERE_TEMPLATE=${vcsim.nextTemplate}`,
      );
    async function getStuck() {
      guest.boots = false;
      const stuck = upgrade('v1.35.99');
      await expect.poll(names, { timeout: 300_000, interval: 1000 }).toHaveLength(3);
      await stuck.signal('SIGKILL');
    }
    const kube = await guest.kube();

    await getStuck();
    const { cluster: back } = await home.ok('cluster', 'upgrade', 'demo', '--to', created.kubernetesVersion);
    expect(back).toMatchObject({
      state: 'provisioned',
      kubernetesVersion: created.kubernetesVersion,
      machines: created.machines,
    });
    expect(await names()).toEqual(old);
    const config = await kube.find<any>(reference(CONFIG_MAP, 'kubeadm-config', 'kube-system'));
    expect(config.data.ClusterConfiguration).toContain(created.kubernetesVersion);

    await getStuck();
    const mistaken = (await names()).filter((name) => !old.includes(name));
    const turned = upgrade('v1.35.0');
    const isNew = (name: string) => ![...old, ...mistaken].includes(name);
    await expect.poll(async () => (await names()).filter(isNew), { timeout: 300_000, interval: 1000 }).toHaveLength(1);
    guest.boots = true;
    const versions = async () => (await kube.list<any>(NODE)).items.map(({ status }) => status.nodeInfo.kubeletVersion);
    await expect.poll(versions, { timeout: 300_000, interval: 200 }).toContain('v1.35.0');
    await turned.signal('SIGKILL');
    const late = await home.run('--json', 'cluster', 'upgrade', 'demo', '--to', created.kubernetesVersion);
    expect([late.code, late.stdout]).toEqual([2, expect.stringContaining('must finish first')]);
    await home.ok('cluster', 'resume', 'demo');
    expect(await versions()).toEqual(['v1.35.0', 'v1.35.0']);
  },
);

test(
  'a renewal asks about volumes, replaces only the control plane, and resumes after kill -9',
  { timeout: 1_200_000 },
  async () => {
    await using home = new TestHome();
    const { vcsim, guest, answersFile } = await startVsphereSite(home);
    const { cluster: created } = await home.ok('cluster', 'create', '-f', answersFile({ workers: 1 }));
    expect(created.certificates).toMatchObject({ state: 'valid', controlPlane: expect.any(Number) });
    const names = async () => (await vcsim.vms()).map(({ name }) => name);
    const [controlPlane, worker] = (await names()).toSorted();
    const kubectl = home.kubectl('demo');
    await kubectl('label', 'node', controlPlane, 'disk=here');
    await kubectl.apply({
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: 'on-control-plane' },
      spec: {
        capacity: { storage: '1Gi' },
        accessModes: ['ReadWriteOnce'],
        local: { path: '/data' },
        nodeAffinity: {
          required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'disk', operator: 'In', values: ['here'] }] }] },
        },
      },
    });
    const refused = await home.run('--json', 'cluster', 'renew-certificates', 'demo', '--yes');
    expect([refused.code, refused.stdout]).toEqual([
      2,
      expect.stringMatching(/storage-choice-needed.*on-control-plane/),
    ]);

    guest.boots = false;
    const renewing = home.start('--json', 'cluster', 'renew-certificates', 'demo', '--destroy-storage');
    await expect.poll(names, { timeout: 300_000, interval: 1000 }).toHaveLength(3);
    const { items } = await home
      .kubectl(home.inCluster('demo', 'system/tmp/kubeconfig'))
      .json('get', 'kubeadmcontrolplanes');
    expect(items[0].spec.rollout.before).toBeUndefined();
    await renewing.signal('SIGKILL');
    guest.boots = true;
    const { cluster: renewed } = await home.ok('cluster', 'resume', 'demo');
    expect(renewed.state).toBe('provisioned');
    expect((await names()).toSorted()).toEqual([expect.not.stringContaining(controlPlane), worker]);

    const [, data] = /client-certificate-data: "?([\w+/=]+)/.exec(readFileSync(renewed.kubeconfig, 'utf8'))!;
    expect(new X509Certificate(Buffer.from(data, 'base64')).validToDate.getTime()).toBe(
      renewed.certificates.kubeconfig,
    );
    expect(renewed.certificates.kubeconfig).toBeGreaterThan(created.certificates.kubeconfig);
    expect((await kubectl.json('get', 'nodes')).items).toHaveLength(2);
  },
);
