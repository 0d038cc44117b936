// What is decided once for a new cluster: its network ranges, and what its template has in place of an answer.
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { answersFileOf } from '../../../electron/engine/answers/preview.ts';
import { problemsOf } from '../../../electron/engine/answers/problems.ts';
import { settleAnswers, settleProblems } from '../../../electron/engine/answers/settle.ts';
import { fitRanges } from '../../../electron/engine/platforms/cloud/site.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { overlap } from '../../../electron/engine/platforms/ranges.ts';
import { DEFAULT_NODE_VERSION } from '../../../electron/engine/components/pins.ts';
import { answersFor } from '../../support/clouds/provider-trial.ts';
import { TestHome } from '../../support/home.ts';

const home = new TestHome();
afterAll(() => home[Symbol.asyncDispose]());

const ACCOUNT = {
  VSPHERE_SERVER: '127.0.0.1:9',
  VSPHERE_USERNAME: 'ada',
  VSPHERE_PASSWORD: 'the password',
  VSPHERE_TLS_THUMBPRINT: 'AB'.repeat(32),
};
const PLACE = { VSPHERE_DATACENTER: 'DC0', VSPHERE_TEMPLATE: 'kube', VSPHERE_NETWORK: 'lab' };

const object = (kind: string, spec: string, name = '${CLUSTER_NAME}') =>
  `apiVersion: cluster.x-k8s.io/v1beta2\nkind: ${kind}\nmetadata:\n  name: ${name}\nspec:\n  ${spec.replaceAll('\n', '\n  ')}\n`;
let templates = 0;
const templateOf = (...objects: string[]) => home.file(`${++templates}.yaml`, objects.join('---\n'));
const withTemplate = (template: string, more = {}, variables = {}) => ({
  ...answersFor('vsphere', { ...ACCOUNT, ...variables }),
  kubernetesVersion: DEFAULT_NODE_VERSION,
  template,
  ...more,
});

describe('network ranges', () => {
  test.each([
    ['vsphere', { CONTROL_PLANE_ENDPOINT_IP: '192.168.1.50' }, { POD_CIDR: '10.244.0.0/16' }],
    ['vsphere', { VSPHERE_SERVER: 'https://10.100.0.4/sdk' }, { SERVICE_CIDR: '172.21.0.0/16' }],
    [
      'nutanix',
      { CONTROL_PLANE_ENDPOINT_IP: '10.244.3.3', NUTANIX_ENDPOINT: '192.168.0.9' },
      { POD_CIDR: '172.20.0.0/16' },
    ],
    ['aws', { AWS_VPC_CIDR: '192.168.0.0/16' }, { POD_CIDR: '10.244.0.0/16' }],
    ['openstack', { OPENSTACK_NODE_CIDR: '192.168.5.0/24' }, { POD_CIDR: '10.244.0.0/16' }],
    ['openstack', { OPENSTACK_DNS_NAMESERVERS: '10.0.0.2, 10.97.0.2' }, { SERVICE_CIDR: '172.21.0.0/16' }],
    ['powervs', { IBMPOWERVS_VIP: '10.244.1.6' }, { POD_CIDR: '172.20.0.0/16' }],
    ['azure', {}, {}],
    ['gcp', {}, {}],
    ['ibmcloud', { IBMVPC_REGION: 'jp-tok' }, {}],
  ])('on %s, with %j, the defaults give way to %j', async (platform, given, moved) => {
    const answers = answersFor(platform, given);
    expect(
      platformNamed(platform)
        .problems(answers)
        .filter(({ field }) => field.endsWith('_CIDR')),
    ).toEqual([]);
    const settled = await settleAnswers(answers);
    expect(settled.variables).toEqual({ ...given, ...moved });
    expect(await settleAnswers(settled)).toEqual(settled);
  });

  test.each([
    ['vsphere', { CONTROL_PLANE_ENDPOINT_IP: '192.168.1.50' }, 'POD_CIDR', '192.168.0.0/16'],
    ['nutanix', { NUTANIX_ENDPOINT: '172.16.0.9' }, 'SERVICE_CIDR', '172.16.0.0/20'],
    ['aws', {}, 'POD_CIDR', '10.0.0.0/14'],
    ['azure', {}, 'SERVICE_CIDR', '10.0.128.0/20'],
    ['gcp', {}, 'POD_CIDR', '10.164.0.0/16'],
    ['ibmcloud', { IBMVPC_REGION: 'jp-tok' }, 'POD_CIDR', '10.244.0.0/16'],
    ['openstack', {}, 'POD_CIDR', '10.0.0.0/13'],
    ['powervs', { IBMPOWERVS_VIP: '192.168.167.6' }, 'POD_CIDR', '192.168.0.0/16'],
  ])('on %s, with %j, %s may not be %s', async (platform, given, variable, range) => {
    const answers = answersFor(platform, { ...given, [variable]: range });
    const problem = { field: `variables.${variable}`, message: expect.stringContaining(`${range}, overlaps`) };
    expect(platformNamed(platform).problems(answers)).toContainEqual(problem);
    expect(await settleProblems(answers)).toEqual([problem]);
  });

  test('whatever the site, the ranges end clear of it and of each other, or are refused', async () => {
    const octet = fc.nat(255);
    const range = fc
      .tuple(
        fc.constantFrom('10.96', '10.244', '172.20', '172.21', '192.168', '100.64'),
        octet,
        fc.integer({ min: 8, max: 32 }),
      )
      .map(([start, third, prefix]) => `${start}.${third}.0/${prefix}`);
    const defaults = { POD_CIDR: '192.168.0.0/16', SERVICE_CIDR: '10.96.0.0/12' };
    const property = fc.asyncProperty(fc.array(range, { maxLength: 6 }), async (used) => {
      const { moved, problems } = fitRanges(
        defaults,
        () => true,
        used.map((at) => ({ what: 'the site', at })),
      );
      const { POD_CIDR: pods, SERVICE_CIDR: services } = { ...defaults, ...moved };
      expect(overlap(pods, services)).toBe(false);
      expect(used.some((one) => overlap(one, pods) || overlap(one, services))).toBe(problems.length > 0);
    });
    await fc.assert(property, { seed: 5 });
  });

  test('a name is looked up only when the account may be asked', async () => {
    const answers = answersFor('vsphere', { ...ACCOUNT, VSPHERE_SERVER: 'localhost', POD_CIDR: '127.0.0.0/16' });
    expect(await settleProblems(answers)).toEqual([]);
    await expect(settleAnswers(answers, { signal: new AbortController().signal })).rejects.toThrow(
      'overlaps vCenter’s address, 127.0.0.1',
    );
  });

  test('a cluster that was recorded without a range keeps the one that it was made with', async () => {
    const answers = answersFor('vsphere', { ...ACCOUNT, ...PLACE, CONTROL_PLANE_ENDPOINT_IP: '192.168.1.50' });
    expect(await problemsOf(answers)).toEqual([]);
    expect((await platformNamed('vsphere').manifests(answers)).at(-1)?.spec).toMatchObject({
      clusterNetwork: { pods: { cidrBlocks: ['192.168.0.0/16'] } },
    });
  });

  test('a template’s range gives way if it is a variable, and is refused if it is not', async () => {
    const withPods = (range: string, more = '') =>
      withTemplate(
        templateOf(
          object('Cluster', `clusterNetwork:\n  pods:\n    cidrBlocks:\n    - ${range}${more}`),
          object('VSphereCluster', 'controlPlaneEndpoint: { host: 192.168.1.50 }'),
        ),
      );
    expect((await settleAnswers(withPods('${POD_CIDR:=192.168.0.0/16}'))).variables.POD_CIDR).toBe('10.244.0.0/16');
    expect(await settleProblems(withPods('192.168.0.0/16'))).toMatchObject([{ field: 'template' }]);
    expect(await settleProblems(withPods('192.168.0.0/16', '\nother: ${POD_CIDR:=none}'))).toHaveLength(1);
    expect(await settleProblems(withPods('172.16.0.0/16'))).toEqual([]);
  });
});

describe('counts and the version', () => {
  const CLUSTER = object('Cluster', 'paused: false');
  const controlPlane = (replicas: string, version: string) =>
    object('KubeadmControlPlane', `replicas: ${replicas}\nversion: ${version}`);
  const pool = (name: string, replicas: string) => object('MachineDeployment', `replicas: ${replicas}`, name);
  const fixed = templateOf(CLUSTER, controlPlane('3', 'v1.33.5'), pool('a', '2'), pool('b', '3'));
  const given = { kubernetesVersion: 'v1.35.0', controlPlanes: 5, workers: 7 };
  const refused = async (template: string) =>
    (await settleProblems(withTemplate(template, given))).map(({ field }) => field);

  test('those that a template ignores are refused, wherever else it mentions them', async () => {
    expect(await refused(fixed)).toEqual(Object.keys(given));
    const mentions = object('Other', 'image: kube-${KUBERNETES_VERSION}\nsize: ${WORKER_MACHINE_COUNT}');
    const partly = templateOf(
      CLUSTER,
      controlPlane('${CONTROL_PLANE_MACHINE_COUNT}', 'v1.33.5'),
      pool('a', '2'),
      mentions,
    );
    expect(await refused(partly)).toEqual(['kubernetesVersion', 'workers']);
    const topology =
      'topology:\n  classRef: { name: any }\n  version: ${KUBERNETES_VERSION}\n  controlPlane: { replicas: 1 }';
    expect(await refused(templateOf(object('Cluster', topology), object('ClusterClass', 'a: b', 'any')))).toEqual([
      'controlPlanes',
      'workers',
    ]);
  });

  test('those that it follows are not, in any one pool or in a field of its own', async () => {
    const followed = controlPlane('${CONTROL_PLANE_MACHINE_COUNT}', '${KUBERNETES_VERSION}');
    expect(await refused(templateOf(CLUSTER, followed, pool('a', '1'), pool('b', '${WORKER_MACHINE_COUNT}')))).toEqual(
      [],
    );
    expect(await refused(templateOf(CLUSTER, followed, object('Other', 'size: ${WORKER_MACHINE_COUNT}')))).toEqual([]);
  });

  test('those that were not given, or that agree, become the template’s own', async () => {
    const own = { kubernetesVersion: 'v1.33.5', controlPlanes: 3, workers: 5 };
    expect(await settleAnswers(withTemplate(fixed))).toMatchObject(own);
    expect(await settleAnswers(withTemplate(fixed, own), { placeOf: () => 'the file' })).toMatchObject(own);
  });

  test('the answers that the wizard saves are accepted, even if the template has no version at all', async () => {
    await using user = new TestHome();
    Object.assign(user.env, ACCOUNT, { KUBERNETES_VERSION: undefined });
    const saved = await answersFileOf(await settleAnswers(withTemplate(templateOf(CLUSTER, pool('a', '4')))));
    expect(saved).toContain('workers: 4');
    await user.ok('cluster', 'create', '-f', user.file('saved.yaml', saved), '--dry-run');
  });

  test('the command line refuses them at their place, even when they equal the default', async () => {
    await using user = new TestHome();
    Object.assign(user.env, ACCOUNT, { KUBERNETES_VERSION: undefined });
    const create = ['cluster', 'create', 'demo', '--platform', 'vsphere', '--set', `template=${fixed}`];
    for (const flags of [['--dry-run'], ['--yes']]) {
      const { code, stderr } = await user.run(...create, '--set', 'workers=2', ...flags);
      expect([code, stderr]).toEqual([2, expect.stringMatching(/--set workers: .* always has 5\. Use 5, or/)]);
    }
    expect((await user.run(...create, '--dry-run')).code).toBe(0);
    user.env.CONTROL_PLANE_MACHINE_COUNT = '1';
    expect((await user.run(...create, '--dry-run')).stderr).toContain('$CONTROL_PLANE_MACHINE_COUNT: The template');
    expect(user.clusterNames()).toEqual([]);
  });
});
