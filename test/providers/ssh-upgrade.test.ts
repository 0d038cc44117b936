// Upgrades and renewals in place, on machines that boot. In each group, a test goes on from the one before.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { issue } from '../../electron/engine/system/certificates.ts';
import type { Kubectl } from '../support/home.ts';
import { labObstacle } from '../support/machines/lab.ts';
import { endLifeAtFailure } from '../support/machines/life.ts';
import type { Machine } from '../support/machines/machine.ts';
import { PATIENTLY, SshCluster } from '../support/machines/ssh-cluster.ts';
import { KUBERNETES } from '../support/machines/versions.ts';
import { runWebServer, toolboxPod } from '../support/pods.ts';

const { older, usual } = KUBERNETES;
const LONG = { timeout: 1_200_000 };

/** Lets `look` at the Cluster API objects while their controllers run. */
async function inSystem<Seen>(cluster: SshCluster, look: (kubectl: Kubectl) => Promise<Seen>) {
  const reconciling = cluster.start('reconcile');
  await reconciling.until(({ step }) => step?.waitingFor === 'you to stop it');
  try {
    return await look(cluster.home.kubectl(cluster.home.inCluster(cluster.name, 'system/tmp/kubeconfig')));
  } finally {
    await reconciling.signal('SIGINT');
  }
}

const uidsIn = (kubectl: Kubectl) => kubectl('get', 'machines,machinesets', '-o', 'jsonpath={.items[*].metadata.uid}');

/** The objects are the same ones, and Cluster API finds them up to date. */
function expectNothingRolled(cluster: SshCluster, uids: string) {
  return inSystem(cluster, async (kubectl) => {
    expect(await uidsIn(kubectl)).toBe(uids);
    for (const { spec, status } of (await kubectl.json('get', 'machines')).items) {
      expect(spec.version).toBe(usual);
      expect(status.conditions).toContainEqual(expect.objectContaining({ type: 'UpToDate', status: 'True' }));
      expect(status.conditions).toContainEqual(expect.objectContaining({ type: 'Paused', status: 'False' }));
    }
  });
}

const patch = (kubectl: Kubectl, name: string, change: object) =>
  kubectl('patch', ...name.trim().split(' '), '--type=merge', `--patch=${JSON.stringify(change)}`);

const certificateOn = (host: Machine) => host.run('sha256sum /etc/kubernetes/pki/apiserver.crt');

describe.skipIf(labObstacle())('one host with a volume', LONG, () => {
  let cluster: SshCluster;
  let uids: string;
  const page = () => cluster.kubectl('exec', 'web', '--', 'cat', '/data/index.html');

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(1);
    await cluster.create({ kubernetesVersion: older });
    await cluster.loadToolbox();
    await runWebServer(cluster.kubectl);
    await cluster.kubectl('exec', 'web', '--', 'sh', '-c', 'echo kept >/data/index.html');
    await cluster.kubectl('create', 'pdb', 'web', '--selector=app=web', '--min-available=1');
  }, LONG.timeout);
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('a version that does not exist changes nothing', async () => {
    Object.assign(cluster.home.env, { GOPROXY: 'off', SLIPWAY_DOWNLOAD_MIRROR: 'http://127.0.0.1:1' });
    const { code, stdout } = await cluster.start('upgrade', '--to', 'v1.34.99').done;
    expect([code === 0, stdout]).toEqual([false, expect.stringContaining('v1.34.99')]);
    expect(await cluster.summary()).toMatchObject({ state: 'provisioned', kubernetesVersion: older });
  });

  test('is upgraded through two kills, with its volume, its Machine and the arguments of its manifests', async () => {
    const [host] = cluster.lab.machines;
    // As if an earlier Slipway had given the scheduler an argument that today's does not.
    const clusterConfiguration = { scheduler: { extraArgs: [{ name: 'v', value: '1' }] } };
    uids = await inSystem(cluster, async (system) => {
      await patch(system, 'cluster demo', { spec: { paused: true } });
      await system('wait', '--for=condition=Paused', 'kubeadmcontrolplanes', '--all', '--timeout=60s');
      await patch(system, 'kcp demo-control-plane', { spec: { kubeadmConfigSpec: { clusterConfiguration } } });
      await patch(system, await system('get', 'kubeadmconfigs', '-o', 'name'), { spec: { clusterConfiguration } });
      return uidsIn(system);
    });
    const { data } = await cluster.kubectl.json('get', 'configmap', 'kubeadm-config', '-n', 'kube-system');
    expect(data.ClusterConfiguration).toContain('scheduler: {}');
    await patch(cluster.kubectl, 'configmap kubeadm-config -n kube-system', {
      data: {
        ClusterConfiguration: data.ClusterConfiguration.replace(
          'scheduler: {}',
          'scheduler: {extraArgs: [{name: v, value: "1"}]}',
        ),
      },
    });

    const upgrade = cluster.start('upgrade', '--to', usual);
    await upgrade.until(({ step }) => step?.waitingFor?.startsWith('kubeadm to upgrade'));
    await host.run('until pgrep -f "upgrade [a]pply" >/dev/null; do sleep .2; done');
    await upgrade.signal('SIGKILL');
    const late = await cluster.start('upgrade', '--to', older).done;
    expect(late).toMatchObject({ code: 2, stdout: expect.stringContaining('must finish first') });

    const resumed = cluster.start('resume');
    await resumed.until(({ step }) => step?.waitingFor?.includes('objects to be brought up to date'));
    await resumed.signal('SIGKILL');
    expect((await cluster.ok('resume')).cluster).toMatchObject({ state: 'provisioned', kubernetesVersion: usual });

    expect(await cluster.nodes()).toMatchObject([{ ready: true, version: usual }]);
    expect((await cluster.kubectl.json('version')).serverVersion.gitVersion).toBe(usual);
    expect(await page()).toBe('kept\n');
    expect(await host.run('cat /etc/kubernetes/manifests/kube-scheduler.yaml')).not.toContain('--v=1');
    await expectNothingRolled(cluster, uids);
  });
});

describe.skipIf(labObstacle())('a control plane and a worker', LONG, () => {
  let cluster: SshCluster;
  let uids: string;
  const cordoned = async () =>
    (await cluster.kubectl.json('get', 'nodes')).items.flatMap(({ metadata, spec }) =>
      spec.unschedulable ? metadata.name : [],
    );

  /** One pod that can run only on that node, under a budget that never lets it go. */
  async function guard(node: string) {
    const { metadata, spec } = toolboxPod(
      node,
      'sleep inf',
      {},
      {
        nodeSelector: { 'kubernetes.io/hostname': node },
        tolerations: [{ key: 'node-role.kubernetes.io/control-plane' }],
      },
    );
    const template = { metadata: { labels: metadata.labels }, spec };
    await cluster.kubectl.apply({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: metadata.labels }, template },
    });
    await cluster.kubectl('rollout', 'status', `deployment/${node}`, '--timeout=120s');
    await cluster.kubectl('create', 'pdb', `guard-${node}`, `--selector=app=${node}`, '--min-available=1');
  }
  const isBlockedOn =
    (node: string) =>
    ({ step }) =>
      step?.waitingFor?.includes(`disruption budget default/guard-${node}`);

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(2);
    await cluster.create({ kubernetesVersion: older });
    await cluster.loadToolbox();
    await Promise.all(['host1', 'host2'].map(guard));
    uids = await inSystem(cluster, uidsIn);
  }, LONG.timeout);
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('a budget holds the first drain, and the upgrade is taken back after kill -9', async () => {
    const upgrade = cluster.start('upgrade', '--to', usual);
    await upgrade.until(isBlockedOn('host1'));
    await upgrade.signal('SIGKILL');
    expect(await cordoned()).toEqual(['host1']);
    expect(await cluster.summary()).toMatchObject({ state: 'interrupted', upgradeFrom: older });

    expect((await cluster.ok('upgrade', '--to', older)).cluster).toMatchObject({
      state: 'provisioned',
      kubernetesVersion: older,
    });
    expect(await cluster.nodes()).toMatchObject([older, older].map((version) => ({ ready: true, version })));
  });

  test('a cancel lifts its own cordon, and the upgrade keeps the user’s', async () => {
    const { kubectl } = cluster;
    await kubectl('delete', 'pdb', 'guard-host1');
    await kubectl('delete', 'deployment', 'host1');
    const upgrade = cluster.start('upgrade', '--to', usual);
    await upgrade.until(isBlockedOn('host2'));
    expect((await upgrade.signal('SIGINT')).code).toBe(130);
    expect(await cluster.nodes()).toMatchObject([usual, older].map((version) => ({ ready: true, version })));

    await kubectl('cordon', 'host1');
    await kubectl('delete', 'pdb', 'guard-host2');
    await cluster.ok('resume');
    expect(await cordoned()).toEqual(['host1']);
    await kubectl('uncordon', 'host1');
    expect(await cluster.nodes()).toMatchObject([usual, usual].map((version) => ({ ready: true, version })));
    await kubectl('rollout', 'status', 'daemonset/kube-proxy', '-n', 'kube-system', '--timeout=120s');
    expect(await kubectl('get', 'daemonset/kube-proxy', '-n', 'kube-system', '-o', 'jsonpath={..image}')).toContain(
      usual,
    );
    await expectNothingRolled(cluster, uids);
  });

  test('a renewal resumes after kill -9', async () => {
    const [host] = cluster.lab.machines;
    const [before, { certificates }] = [await certificateOn(host), await cluster.summary()];
    const renewal = cluster.start('renew-certificates');
    await expect.poll(() => certificateOn(host), { ...PATIENTLY, interval: 500 }).not.toBe(before);
    await renewal.signal('SIGKILL');
    const { cluster: renewed } = await cluster.ok('resume');
    expect(renewed.certificates.controlPlane).toBeGreaterThan(certificates.controlPlane);
    expect(renewed.certificates.kubeconfig).toBeGreaterThan(certificates.kubeconfig);
    expect(await cluster.nodes()).toMatchObject([{ ready: true }, { ready: true }]);
  });
});

describe.skipIf(labObstacle())('a cluster of one', LONG, () => {
  let cluster: SshCluster;

  beforeAll(async () => {
    cluster = await SshCluster.onMachines(1);
    await cluster.create({ kubernetesVersion: older });
  }, LONG.timeout);
  endLifeAtFailure(() => cluster);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  test('comes back after its certificates have expired', async () => {
    const [host] = cluster.lab.machines;
    const authority = {
      cert: await host.run('cat /etc/kubernetes/pki/ca.crt'),
      key: await host.run('cat /etc/kubernetes/pki/ca.key'),
    };
    const { cert, key } = await issue(authority, { name: 'system:node:host1', group: 'system:nodes', days: -0.5 });
    const brief = `{apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration, kubernetesVersion: ${older}, certificateValidityPeriod: 1s}`;
    await host.run(`printf '# YAML\\n%s\\n' '${brief}' >/run/brief.yaml
      /opt/slipway/bin/kubeadm certs renew all --config /run/brief.yaml
      echo '${cert}${key}' >/var/lib/kubelet/pki/kubelet-client-current.pem`);
    await host.powerOff();
    await host.powerOn();
    expect((await cluster.kubectl.attempt('get', 'nodes', '--request-timeout=5s')).code).not.toBe(0);

    const began = Date.now();
    const { cluster: renewed, notes } = await cluster.ok('renew-certificates');
    expect(notes).toContainEqual(expect.stringContaining('had an expired certificate'));
    expect(renewed.certificates.expiresAt).toBeGreaterThan(began + 364.99 * 86_400_000);
    expect(await cluster.nodes()).toMatchObject([{ ready: true }]);
  });

  test('is deleted while kubeadm upgrades it', async () => {
    const upgrade = cluster.start('upgrade', '--to', usual);
    await upgrade.until(({ step }) => step?.waitingFor?.startsWith('kubeadm to upgrade'));
    await cluster.lab.machines[0].run('until ls /etc/kubernetes/tmp/*backup-manifests*/etcd.yaml; do sleep .2; done');
    await upgrade.signal('SIGKILL');
    await cluster.ok('delete', '--destroy-storage');
    expect(await cluster.leftovers()).toEqual([]);
  });
});
