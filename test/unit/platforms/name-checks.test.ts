// What a second cluster of one name would take over, and whether an upgrade would find its image, on each cloud that
// has no emulator. Its API is a mock on loopback.
import { generateKeyPairSync } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { imageChecks, platformChecks, requireFreeName } from '../../../electron/engine/answers/checks.ts';
import { isMachineOf } from '../../../electron/engine/platforms/cloud/name-check.ts';
import { PLATFORMS } from '../../../electron/engine/platforms/index.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { ACCOUNT_ID, API_KEY, iam } from '../../support/clouds/ibm-iam.ts';
import { startKeystone } from '../../support/clouds/keystone.ts';
import { answersFor, proxyHere } from '../../support/clouds/provider-trial.ts';
import { TestHome } from '../../support/home.ts';
import { type Reply, startRecordingProxy } from '../../support/recording-proxy.ts';

const home = new TestHome();
afterAll(() => home[Symbol.asyncDispose]());

const NEVER = new AbortController().signal;
const DENIED: Reply = { status: 403, body: { error: { message: 'Not for you.' } } };
const MISSING: Reply = { status: 404, body: { error: { message: 'Not found.' } } };
const GUID = '11111111-1111-1111-1111-111111111111';

const checkOf = async (answers: Answers, id = `${answers.platform}-name`) =>
  (await platformChecks(answers)).find((check) => check.id === id);
const blocked = (words: string) => ({ status: 'block', detail: expect.stringContaining(words) });

const imageOf = async (answers: Answers, kubernetesVersion = 'v1.35.0') =>
  (await imageChecks({ ...answers, kubernetesVersion }, [], NEVER))[0];

let templates = 0;
function withTemplate(answers: Answers, objects: Record<string, object>): Answers {
  const documents = Object.entries({ Cluster: {}, ...objects }).map(([kind, spec]) => {
    const group = /^Cluster/.test(kind) ? 'cluster.x-k8s.io' : 'infrastructure.cluster.x-k8s.io';
    return stringify({ apiVersion: `${group}/v1beta2`, kind, metadata: { name: '${CLUSTER_NAME}' }, spec });
  });
  return { ...answers, template: home.file(`${++templates}.yaml`, documents.join('---\n')) };
}

/** Signs anyone in, and has what `held` lists by host and path. */
function cloudWith(held: Record<string, Reply | object>) {
  return proxyHere((request) => {
    const { host, pathname, searchParams } = request.url;
    if (pathname.endsWith('/token')) return iam(request) ?? { body: { access_token: 'granted' } };
    const found = held[host + pathname + (searchParams.get('start') ?? '')] ?? MISSING;
    return 'status' in found ? found : { body: found };
  });
}

test('every account of ours has a name check', async () => {
  for (const { account, info } of PLATFORMS)
    if (account) expect((await account.api()).checkName, info.id).toBeTypeOf('function');
});

test('a machine is known by the names that Cluster API generates, and not by a mere prefix', () => {
  const own = [{ apiVersion: 'v1', kind: 'MachineDeployment', metadata: { name: 'big.pool' } }];
  const ours = ['trial-control-plane-x7k2p', 'trial-md-0-b5c4d-q9z8w', 'trial-x7k2p', 'big.pool-b5c4d-q9z8w'];
  const others = ['trial', 'trial-2-control-plane-x7k2p', 'trial-image', 'a-trial-x7k2p', 'big-pool-b5c4d-q9z8w'];
  expect([...ours, ...others].filter(isMachineOf(answersFor('vsphere', {}), own))).toEqual(ours);
});

describe('Azure', () => {
  const SUBSCRIPTION = `management.azure.com/subscriptions/${GUID}`;
  const ownedBy = (name: string) => ({ [`sigs.k8s.io_cluster-api-provider-azure_cluster_${name}`]: 'owned' });
  const ids = { AZURE_TENANT_ID: GUID, AZURE_CLIENT_ID: GUID, AZURE_SUBSCRIPTION_ID: GUID };
  const azure = (more = {}) => answersFor('azure', { ...ids, AZURE_CLIENT_SECRET: 'the client’s secret', ...more });
  const holding = (held: Record<string, object>) =>
    cloudWith({
      [SUBSCRIPTION]: { displayName: 'Trial', state: 'Enabled' },
      ...Object.fromEntries(Object.entries(held).map(([path, body]) => [SUBSCRIPTION + path, body])),
    });

  test('a group, or a resource on any page of a shared one, that is tagged for the name blocks it', async () => {
    await holding({
      '/resourceGroups/trial': { tags: ownedBy('TRIAL') },
      '/resourceGroups/theirs': { tags: ownedBy('other') },
      '/resourceGroups/shared': {},
      '/resourceGroups/shared/resources': { value: [], nextLink: 'https://elsewhere.test/next?start=2' },
      '/resourceGroups/shared/resources2': { value: [{ name: 'trial-public-lb', tags: ownedBy('trial') }] },
      '/resourceGroups/roomy': {},
      '/resourceGroups/roomy/resources': { value: [{ name: 'lb', tags: ownedBy('trial-2') }] },
    });
    const inGroup = (AZURE_RESOURCE_GROUP: string) => checkOf(azure({ AZURE_RESOURCE_GROUP }));
    expect(await checkOf(azure())).toMatchObject({ ...blocked('The resource group trial'), field: 'name' });
    expect(await inGroup('shared')).toMatchObject(blocked('trial-public-lb'));
    expect(await inGroup('theirs')).toMatchObject(blocked('is deleted whole'));
    expect([await inGroup('roomy'), await inGroup('new')]).toMatchObject([{ status: 'pass' }, { status: 'pass' }]);
  });

  test('a look that is refused blocks, in the checks and again before the cluster is submitted', async () => {
    await holding({ '/resourceGroups/trial': DENIED });
    expect(await checkOf(azure())).toMatchObject(blocked('cannot tell whether another cluster is named trial'));
    await expect(requireFreeName(azure(), NEVER)).rejects.toMatchObject({ code: 'name-unchecked' });
  });

  test('a template is checked where it builds, or else in the whole subscription', async () => {
    await holding({
      '/resourceGroups/fixed': { tags: ownedBy('trial') },
      '/resourceGroups/plain': {},
      '/resourcegroups': { value: [{ name: 'trial-x7k2p' }] },
      '/resources': { value: [] },
    });
    const resources = [{ kind: 'ResourceGroup', metadata: { name: 'plain' } }];
    const outcomes = [
      [{ AzureCluster: { resourceGroup: 'fixed' } }, blocked('fixed')],
      [{ AzureCluster: {} }, { status: 'pass' }],
      [{ AzureManagedControlPlane: { resourceGroupName: 'fixed' } }, blocked('fixed')],
      [{ AzureASOManagedCluster: { resources } }, blocked('plain exists already')],
      [{ AzureClusterTemplate: {} }, blocked('trial-x7k2p')],
    ] as const;
    for (const [objects, outcome] of outcomes)
      expect(await checkOf(withTemplate(azure(), objects))).toMatchObject(outcome);
  });

  test('an upgrade looks for the default image in the region, and only warns if it may not', async () => {
    const gallery = 'communityGalleries/ClusterAPI-f72ceb4f-5159-4c26-a0fe-2ea738f0d019';
    const versions = `/providers/Microsoft.Compute/locations/eastus/${gallery}/images/capi-ubun2-2404/versions`;
    await holding({ [`${versions}/1.35.0`]: { name: '1.35.0' }, [`${versions}/1.35.1`]: DENIED });
    const answers = azure({ AZURE_LOCATION: 'eastus' });
    expect(await imageOf(answers)).toMatchObject({ status: 'pass' });
    expect(await imageOf(answers, 'v1.35.1')).toMatchObject({ status: 'warn' });
    expect(await imageOf(answers, 'v1.35.99')).toMatchObject(blocked('v1.35.99 in eastus'));
  });

  test('the group of an existing network may not be one that the provider would adopt and delete', async () => {
    await holding({ '/resourceGroups/nets': { tags: ownedBy('trial') } });
    const answers = azure({ AZURE_VNET_NAME: 'ours', AZURE_VNET_RESOURCE_GROUP: 'nets' });
    await expect(requireFreeName(answers, NEVER)).rejects.toThrow('The resource group nets');
  });
});

describe('Google Cloud', () => {
  const PROJECTS = 'compute.googleapis.com/compute/v1/projects';
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = {
    type: 'service_account',
    project_id: 'our-project',
    client_email: 'slipway@example.test',
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
  const gcp = (more = {}) =>
    answersFor('gcp', {
      GCP_KEY_FORM: 'text',
      GCP_B64ENCODED_CREDENTIALS: JSON.stringify(key),
      GCP_REGION: 'europe-west4',
      ...more,
    });
  const holding = (path: string, body: object = {}, more = {}) =>
    cloudWith({ [`${PROJECTS}/our-project`]: { name: 'our-project' }, [`${PROJECTS}/${path}`]: body, ...more });

  test.each([
    ['global/networks/trial', { description: 'capg-cluster-trial' }, blocked('The network trial')],
    ['global/networks/trial', { description: 'Made by hand' }, { status: 'pass' }],
    ['global/firewalls/allow-trial-cluster', {}, blocked('allow-trial-cluster')],
    ['global/forwardingRules/trial-apiserver', {}, blocked('trial-apiserver')],
    ['regions/europe-west4/healthChecks/trial-api-internal', {}, blocked('trial-api-internal')],
    ['global/addresses/trial-apiserver', DENIED, blocked('cannot tell')],
  ])('%s as %j', async (path, body, outcome) => {
    await holding(`our-project/${path}`, body);
    expect(await checkOf(gcp())).toMatchObject(outcome);
  });

  test('a template is checked in its own project, and in GKE', async () => {
    const gke = 'container.googleapis.com/v1/projects/other/locations/us-east1/clusters/default-trial';
    await holding('other/global/firewalls/allow-trial-cluster', {}, { [gke]: {} });
    expect(await checkOf(withTemplate(gcp(), { GCPCluster: { project: 'other' } }))).toMatchObject(blocked('other'));
    const managed = { GCPManagedControlPlane: { project: 'other', location: 'us-east1' } };
    expect(await checkOf(withTemplate(gcp(), managed))).toMatchObject(blocked('GKE cluster default-trial'));
    expect(await requireFreeName(withTemplate(gcp(), {}), NEVER)).toContain('Not checked.');
  });

  test('the region’s subnets in a network that is already there are kept clear', async () => {
    const subnet = `${PROJECTS}/our-project/regions/europe-west4/subnetworks/office`;
    await holding(
      'our-project/global/networks/ours',
      { name: 'ours', subnetworks: [`https://${subnet}`] },
      { [subnet]: { name: 'office', ipCidrRange: '10.100.0.0/20' } },
    );
    const found = await checkOf(gcp({ GCP_NETWORK_NAME: 'ours' }), 'network-ranges');
    expect(found?.detail).toContain('SERVICE_CIDR is 172.21.0.0/16');
  });
});

describe('IBM Cloud', () => {
  const ibm = (platform: string, more: object) =>
    answersFor(platform, { IBMCLOUD_API_KEY: API_KEY, IBMACCOUNT_ID: ACCOUNT_ID, ...more });
  const API = 'eu-de.iaas.cloud.ibm.com/v1';
  const EMPTY = { [`${API}/vpcs`]: {}, [`${API}/subnets`]: {}, [`${API}/load_balancers`]: {} };
  const next = { href: `https://${API}/vpcs?start=2` };

  test('an upgrade looks for its image in the region, or in the workspace', async () => {
    const images = { images: [{ name: 'kube-1-35' }] };
    await cloudWith({
      [`${API}/images`]: images,
      'resource-controller.cloud.ibm.com/v2/resource_instances': {
        resources: [{ guid: GUID, name: 'Osaka', region_id: 'osa21' }],
      },
      [`osa.power-iaas.cloud.ibm.com/pcloud/v1/cloud-instances/${GUID}/images`]: images,
    });
    for (const [name, outcome] of [
      ['kube-1-35', { status: 'pass' }],
      ['kube-1-53', blocked('kube-1-53')],
    ] as const) {
      expect(await imageOf(ibm('ibmcloud', { IBMVPC_REGION: 'eu-de', IBMVPC_IMAGE_NAME: name }))).toMatchObject(
        outcome,
      );
      expect(
        await imageOf(ibm('powervs', { IBMPOWERVS_SERVICE_INSTANCE_ID: GUID, IBMPOWERVS_IMAGE_NAME: name })),
      ).toMatchObject(outcome);
    }
  });

  test.each([
    [{}, { status: 'pass' }],
    [{ [`${API}/vpcs`]: { next }, [`${API}/vpcs2`]: { vpcs: [{ name: 'new' }] } }, blocked('a VPC called new')],
    [{ [`${API}/subnets`]: { subnets: [{ name: 'trial-subnet' }] } }, blocked('trial-subnet')],
    [{ [`${API}/load_balancers`]: { load_balancers: [{ name: 'trial-load-balancer' }] } }, blocked('trial-load')],
    [{ [`${API}/vpcs`]: DENIED }, blocked('cannot tell')],
  ])('in a VPC of another name, or that of a template (%#)', async (held, outcome) => {
    await cloudWith({ ...EMPTY, ...held });
    expect(await checkOf(ibm('ibmcloud', { IBMVPC_REGION: 'eu-de', IBMVPC_NAME: 'new' }))).toMatchObject(outcome);
    const own = withTemplate(ibm('ibmcloud', {}), { IBMVPCCluster: { region: 'eu-de', vpc: 'new' } });
    expect(await checkOf(own)).toMatchObject(outcome);
  });

  test.each([
    [{ pvmInstances: [{ serverName: 'trial-control-plane-x7k2p' }] }, blocked('trial-control-plane-x7k2p')],
    [{ pvmInstances: [{ serverName: 'trial-database' }] }, { status: 'pass' }],
    [DENIED, blocked('cannot tell')],
  ])('in a Power workspace (%#)', async (servers, outcome) => {
    const proxy = await cloudWith({
      'resource-controller.cloud.ibm.com/v2/resource_instances': { resources: [], next_url: '/v2/next?start=2' },
      'resource-controller.cloud.ibm.com/v2/resource_instances2': {
        resources: [{ guid: GUID, name: 'Osaka', region_id: 'osa21' }],
      },
      [`osa.power-iaas.cloud.ibm.com/pcloud/v1/cloud-instances/${GUID}/pvm-instances`]: servers,
    });
    expect(await checkOf(ibm('powervs', { IBMPOWERVS_SERVICE_INSTANCE_ID: GUID }))).toMatchObject(outcome);
    expect(proxy.requests.find(({ url }) => url.host.startsWith('osa.'))?.headers.crn).toBe(
      `crn:v1:bluemix:public:power-iaas:osa21:a/${ACCOUNT_ID}:${GUID}::`,
    );
  });
});

test.each([
  [{}, { status: 'pass' }],
  [{ '/one/network/v2.0/security-groups': { security_groups: [{}] } }, blocked('trial-secgroup-controlplane')],
  [{ '/one/load-balancer/v2.0/lbaas/loadbalancers': { loadbalancers: [{}] } }, blocked('trial-kubeapi')],
  [{ '/one/network/v2.0/networks': { unexpected: true } }, blocked('cannot tell')],
])('on OpenStack, a namesake need not have a network of its own (%#)', async (replies, outcome) => {
  await using keystone = await startKeystone({ secret: 'the password', replies });
  const answers = answersFor('openstack', {
    OPENSTACK_AUTH_URL: keystone.origin,
    OPENSTACK_CACERT: keystone.ca,
    OPENSTACK_AUTH_TYPE: 'password',
    OPENSTACK_USERNAME: 'ada',
    OPENSTACK_PASSWORD: 'the password',
    OPENSTACK_PROJECT_NAME: 'lab',
  });
  expect(await checkOf(answers)).toMatchObject(outcome);
});

test('on Nutanix, a namesake’s VM blocks, and the subnet’s range is kept clear', async () => {
  const ipSubnet = { ip: { value: '192.168.4.0' }, prefixLength: 22 };
  await using prism = await startRecordingProxy(({ url }) => {
    const isFiltered = url.searchParams.get('$filter') === "startswith(name,'trial-')";
    const vms = isFiltered ? [{ name: 'trial-md-0-b5c4d-q9z8w' }] : [];
    const data = url.pathname.endsWith('/subnets') ? [{ name: 'lab', ipConfig: [{ ipv4: { ipSubnet } }] }] : vms;
    return { body: { metadata: {}, data } };
  });
  const { hostname, port } = new URL(prism.origin);
  const answers = answersFor('nutanix', {
    NUTANIX_ENDPOINT: hostname,
    NUTANIX_PORT: port,
    NUTANIX_ADDITIONAL_TRUST_BUNDLE: prism.ca,
    NUTANIX_USER: 'ada',
    NUTANIX_PASSWORD: 'the password',
    NUTANIX_SUBNET_NAME: 'lab',
  });
  expect(await checkOf(answers)).toMatchObject(blocked('The VM trial-md-0-b5c4d-q9z8w'));
  expect(await imageOf(answers)).toMatchObject(blocked('Prism Central has no image'));
  expect(await checkOf({ ...answers, name: 'other' })).toMatchObject({ status: 'pass' });
  expect((await checkOf(answers, 'network-ranges'))?.detail).toContain('POD_CIDR is 10.244.0.0/16');
});
