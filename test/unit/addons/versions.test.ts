import { describe, expect, test } from 'vitest';
import { allIn } from '../../../electron/engine/addons/addon.ts';
import { platformNamed, PLATFORMS } from '../../../electron/engine/platforms/index.ts';
import { SUPPORTED_MINORS } from '../../../electron/engine/platforms/kubeadm/problems.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { ADDON_VARIABLES } from '../../support/clouds/delivered.ts';

const { oldest, newest } = SUPPORTED_MINORS;
const MINORS = Array.from({ length: newest - oldest + 1 }, (_, index) => oldest + index);
const CLOUDS = PLATFORMS.filter(({ templates }) => templates).map(({ info }) => info.id);
const RELEASE_REGISTRY = /^(registry\.k8s\.io|mcr\.microsoft\.com|ghcr\.io|quay\.io)\//;

/** Tags that do not name their Kubernetes, with the minor version of k8s.io/cloud-provider in their go.mod. */
const BUILT_FOR: Record<string, number> = {
  'v0.4.1': 30,
  'v0.5.0': 31,
  'v0.5.3': 33,
  'v0.6.3': 34,
  'v0.7.0': 35,
  '6256ccf': 30,
  ef83f3f: 32,
  // Its branch had this soon afterwards.
  '18eb523': 35,
};
/** IBM publishes nothing between v1.32 and v1.35. */
const TWO_BEHIND = ['ibmcloud 34', 'powervs 34'];

async function addonOf(id: string, minor: number, name: string, variables = {}, more = {}) {
  const { info, addons } = platformNamed(id);
  const given = { ...info.defaults, name: 'demo', kubernetesVersion: `v1.${minor}.1`, ...more };
  const answers = withDefaults({ ...given, variables: { ...ADDON_VARIABLES[id], ...variables } }, info);
  const addon = allIn(await addons!(answers)).find((one) => one.name === name)!;
  const objects: any[] = await addon.objects(answers);
  const pods = objects.flatMap(({ spec }) => spec?.template?.spec ?? []);
  const images: string[] = pods
    .flatMap(({ initContainers = [], containers }) => [...initContainers, ...containers])
    .map(({ image }) => image);
  return { version: addon.version(answers), objects, pods, images };
}

describe.for(CLOUDS)('%s', (id) => {
  test('each minor has a released cloud controller that is not newer, and at most one older', async () => {
    for (const minor of MINORS) {
      const { version, images } = await addonOf(id, minor, 'cloud-controller');
      const behind = minor - (BUILT_FOR[version] ?? Number(/^v(?:1\.)?(\d\d)\.\d+(\.\d+)?$/.exec(version)?.[1]));
      expect(TWO_BEHIND.includes(`${id} ${minor}`) ? [2] : [0, 1], `${version} on v1.${minor}`).toContain(behind);
      for (const image of images) expect([image.split(':')[1], RELEASE_REGISTRY.test(image)]).toEqual([version, true]);
    }
  });

  test('its cloud controller starts on a node that is not Ready, and leaves one that is cordoned', async () => {
    const [{ tolerations }] = (await addonOf(id, newest, 'cloud-controller')).pods;
    const tolerates = (taint: string) =>
      tolerations.some(({ key = taint, effect = 'NoSchedule' }: any) => key === taint && effect === 'NoSchedule');
    expect(['node.kubernetes.io/not-ready', 'node.kubernetes.io/unschedulable'].map(tolerates)).toEqual([true, false]);
  });

  test('its cloud controller goes through the proxy only to an API on the internet', async () => {
    const proxy = { https: 'http://proxy.test:3128' };
    const [{ containers }] = (await addonOf(id, newest, 'cloud-controller', {}, { proxy })).pods;
    expect(JSON.stringify(containers).includes(proxy.https)).toBe(!['openstack', 'vsphere', 'nutanix'].includes(id));
  });

  test.for([
    ['calico', ['calico']],
    ['flannel', ['flannel']],
    ['none', []],
  ] as const)('POD_NETWORK=%s', async ([POD_NETWORK, names]) => {
    const { info, addons } = platformNamed(id);
    const offer = await addons!({ ...info.defaults, name: 'demo', variables: { POD_NETWORK } });
    expect(allIn(offer).flatMap(({ role, name }) => (role === 'network' ? name : []))).toEqual(names);
  });
});

test('every image of Calico has its version', async () => {
  const { version, images } = await addonOf('aws', newest, 'calico');
  expect(new Set(images)).toEqual(
    new Set(['cni', 'node', 'kube-controllers'].map((name) => `quay.io/calico/${name}:${version}`)),
  );
});

test('flannel gets the pod range, the MTU of the cloud, and its policy controller', async () => {
  const { objects, images } = await addonOf('azure', newest, 'flannel', {
    POD_NETWORK: 'flannel',
    POD_CIDR: '172.20.0.0/16',
  });
  expect(JSON.parse(objects.find(({ kind }) => kind === 'ConfigMap').data['net-conf.json'])).toEqual({
    Network: '172.20.0.0/16',
    Backend: { Type: 'vxlan', MTU: 1400 },
  });
  expect(images).toContainEqual(expect.stringContaining('/kube-network-policies:'));
  for (const image of images) expect(image).toMatch(RELEASE_REGISTRY);
});

test('Azure’s images come from the repository that has their release', async () => {
  const repositories = async (minor: number) =>
    (await addonOf('azure', minor, 'cloud-controller')).images.map((image) => image.split('/').slice(1, -1).join('/'));
  expect(await repositories(31)).toEqual(['oss/kubernetes', 'oss/kubernetes']);
  expect(await repositories(32)).toEqual(['oss/v2/kubernetes', 'oss/v2/kubernetes']);
});

test('metrics-server is the release that supports the cluster', async () => {
  const images = await Promise.all([30, 31].map(async (minor) => (await addonOf('aws', minor, 'metrics')).images[0]));
  expect(images).toEqual([expect.stringMatching(/^registry.*:v0\.7\./), expect.stringMatching(/^registry.*:v0\.8\./)]);
});

test.for([
  ['gcp', { CCM_VERSION: 'v34.1.0' }, 'v34.1.0', 'v36.0.7'],
  ['vsphere', { CPI_IMAGE_K8S_VERSION: 'v1.34.1' }, 'v1.34.1', 'v1.36.0'],
] as const)('on %s, a release that the user named holds until it is too old', async ([id, variables, named, later]) => {
  const versionOn = async (minor: number) => (await addonOf(id, minor, 'cloud-controller', variables)).version;
  expect(await Promise.all([34, 35, 36].map(versionOn))).toEqual([named, named, later]);
});
