// The preflight and the default templates of IBM Cloud VPC and Power Virtual Server. Their API is a stub on loopback.
import { describe, expect, test } from 'vitest';
import { withImageVersion } from '../../../electron/engine/answers/version.ts';
import { platformChecks } from '../../../electron/engine/answers/checks.ts';
import { problemsOf } from '../../../electron/engine/answers/problems.ts';
import { planOf } from '../../../electron/engine/platforms/cloud/manifests.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { ACCOUNT_ID, API_KEY, iam } from '../../support/clouds/ibm-iam.ts';
import { answersFor, proxyHere } from '../../support/clouds/provider-trial.ts';

const WORKSPACE = '11111111-1111-1111-1111-111111111111';
const [IMAGE, OLDER] = ['kube-v1-34-3', 'kube-v1-33-1'];
const images = [IMAGE, OLDER].map((name) => ({ name, minimum_provisioned_size: 20 }));
const HELD: Record<string, object> = {
  images: { images },
  keys: { keys: [{ name: 'mine' }] },
  vpcs: {},
  subnets: {},
  load_balancers: {},
  'bx2-4x16': { vcpu_count: { value: 4 } },
  'nxf-1x2': { vcpu_count: { value: 1 } },
  resource_instances: { resources: [{ guid: WORKSPACE, name: 'Osaka', region_id: 'osa21' }] },
  'pvm-instances': { pvmInstances: [] },
  networks: { networks: [{ name: 'public' }] },
};

const answersOn =
  (platform: string, place: object) =>
  (variables = {}, pool = {}): Answers => ({
    ...answersFor(platform, { IBMCLOUD_API_KEY: API_KEY, IBMACCOUNT_ID: ACCOUNT_ID, ...place, ...variables }),
    kubernetesVersion: 'v1.34.3',
    pools: [{ name: 'web', size: 2, ...pool }],
  });
const vpc = answersOn('ibmcloud', {
  IBMVPC_REGION: 'eu-de',
  IBMVPC_RESOURCEGROUP: ACCOUNT_ID,
  IBMVPC_IMAGE_NAME: IMAGE,
});
const power = answersOn('powervs', {
  IBMPOWERVS_SERVICE_INSTANCE_ID: WORKSPACE,
  IBMPOWERVS_ZONE: 'osa21',
  IBMPOWERVS_IMAGE_NAME: IMAGE,
  IBMPOWERVS_NETWORK_NAME: 'public',
  IBMPOWERVS_VIP: '192.168.167.6',
  IBMPOWERVS_VIP_EXTERNAL: '203.0.113.6',
});

test.each<[string[], Answers]>([
  [[], vpc({ IBMVPC_SSHKEY_NAME: 'mine' }, { machineType: 'nxf-1x2' })],
  [[], power()],
  [['block variables.IBMVPC_PROFILE'], vpc({ IBMVPC_PROFILE: 'nxf-1x2' })],
  [['block pools.0.machineType'], vpc({}, { machineType: 'bx9-2x8' })],
  [['block pools.0.diskGiB'], vpc({}, { diskGiB: 15 })],
  [['block pools.0.variables.IBMVPC_IMAGE_NAME'], vpc({}, { variables: { IBMVPC_IMAGE_NAME: OLDER } })],
  [
    ['block variables.IBMVPC_IMAGE_NAME', 'block variables.IBMVPC_SSHKEY_NAME'],
    vpc({ IBMVPC_IMAGE_NAME: 'gone', IBMVPC_SSHKEY_NAME: 'gone' }),
  ],
  [['block pools.0.variables.IBMPOWERVS_IMAGE_NAME'], power({}, { variables: { IBMPOWERVS_IMAGE_NAME: 'gone' } })],
  [['block variables.IBMPOWERVS_ZONE'], power({ IBMPOWERVS_ZONE: 'dal10' })],
  [['block variables.IBMPOWERVS_NETWORK_NAME'], power({ IBMPOWERVS_NETWORK_NAME: 'gone' })],
])('the preflight finds %j', async (expected, answers) => {
  await proxyHere((request) => {
    const body = HELD[request.url.pathname.split('/').at(-1)!];
    return iam(request) ?? (body ? { body } : { status: 404 });
  });
  const found = (await platformChecks(answers)).filter(({ status }) => status !== 'pass');
  expect(found.map(({ status, field }) => `${status} ${field}`)).toEqual(expected);
});

describe.each([
  ['ibmcloud', vpc, 'bx2-8x32'],
  ['powervs', power, 's1022'],
])('on %s', (id, answersOf, machineType) => {
  test('what the provider cannot do is refused by name', async () => {
    const answers = {
      ...answersOf({}, { zones: ['eu-de-2'], spot: true }),
      tags: { team: 'web' },
      apiAllowedRanges: ['203.0.113.0/24'],
    };
    expect((await problemsOf(answers)).map(({ field }) => field).toSorted()).toEqual([
      'apiAllowedRanges',
      'pools.0.spot',
      'pools.0.zones',
      'tags',
    ]);
  });

  test('the plan and the version follow the pool and the image', async () => {
    const [platform, answers] = [platformNamed(id), answersOf({}, { machineType })];
    expect((await planOf(platform, answers)).resources[1]).toMatchObject({
      count: 2,
      detail: expect.stringContaining(machineType),
    });
    expect((await withImageVersion(answers)).answers.kubernetesVersion).toBe('v1.34.3');
  });
});

test('a Power machine joins by the internal address with its labels and taints, and keeps disk eviction', async () => {
  const objects: any[] = await platformNamed('powervs').manifests(
    power({}, { labels: { tier: 'web' }, taints: ['a=b:NoSchedule'] }),
  );
  const specOf = (wanted: string) => objects.find(({ kind }) => kind === wanted).spec;
  const discovery = { bootstrapToken: { apiServerEndpoint: '192.168.167.6:6443' } };
  expect(specOf('KubeadmControlPlane').kubeadmConfigSpec.joinConfiguration).toMatchObject({ discovery });
  expect(specOf('KubeadmConfigTemplate').template.spec.joinConfiguration).toMatchObject({
    discovery,
    nodeRegistration: {
      taints: [{ key: 'a' }],
      kubeletExtraArgs: expect.arrayContaining([{ name: 'node-labels', value: 'tier=web' }]),
    },
  });
  expect(JSON.stringify(objects)).not.toContain('eviction-hard');
});
