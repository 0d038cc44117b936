import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { listChoices, testConnection } from '../../../electron/engine/answers/account.ts';
import { imageChecks, platformChecks } from '../../../electron/engine/answers/checks.ts';
import { planOf } from '../../../electron/engine/platforms/cloud/manifests.ts';
import { problemsOf } from '../../../electron/engine/answers/problems.ts';
import { withDefaults } from '../../../shared/common/platforms.ts';
import { resolvedPools } from '../../../shared/common/pools.ts';
import { account } from '../../../electron/engine/platforms/openstack/account.ts';
import { base64, textIn } from '../../../shared/node/kube/objects.ts';
import { parseClouds } from '../../../electron/engine/platforms/openstack/clouds-file.ts';
import { openstack } from '../../../electron/engine/platforms/openstack/index.ts';
import { cloudsYaml } from '../../../electron/engine/platforms/openstack/login.ts';
import { discover, findAccounts } from '../../../electron/engine/platforms/openstack/sources.ts';
import { deliveredBy } from '../../support/clouds/delivered.ts';
import { TestHome } from '../../support/home.ts';
import { startKeystone, TOKEN } from '../../support/clouds/keystone.ts';

const NEVER = new AbortController().signal;
const SEEDED = { seed: 5, numRuns: 100 };
const PEM = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----';
const CLOUDS = `# From the dashboard
clouds:
  lab:
    auth: &lab
      auth_url: https://lab.test:5000/v3
      username: ada
      project_name: lab
      domain_name: people
    regions: [north, south]
    cacert: ca.pem
  twin:
    auth:
      <<: *lab
      username: bob
    cacert: ~
    verify: false
  robot:
    auth_type: v3applicationcredential
    auth: { auth_url: "https://far.test", application_credential_id: c1, application_credential_secret: other-secret }
  sso:
    auth_type: v3oidcpassword
`;
const LOGIN = {
  OPENSTACK_AUTH_URL: 'https://lab.test:5000/v3',
  OPENSTACK_AUTH_TYPE: 'password',
  OPENSTACK_USERNAME: 'ada',
  OPENSTACK_PASSWORD: '0123',
  OPENSTACK_PROJECT_NAME: 'lab',
};
const ID = '4e3f0f0e-8a5b-4d0c-9b1a-0d6c2f1e7a90';
const SUBNET = { id: ID, name: '', cidr: '10.0.0.0/24', ip_version: 4, enable_dhcp: true, dns_nameservers: [] };
const MACHINES = { OPENSTACK_IMAGE_NAME: "it's: #1", OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: '0123' };

const answersWith = (changes = {}) => ({
  ...openstack.info.defaults,
  name: 'demo',
  variables: { ...LOGIN, ...MACHINES, ...changes },
});

function filesOf(clouds: string | Uint8Array = CLOUDS) {
  const home = new TestHome();
  onTestFinished(() => home[Symbol.asyncDispose]());
  home.file('ca.pem', PEM);
  return {
    HOME: home.folder,
    OS_CLIENT_CONFIG_FILE: home.file('clouds.yaml', clouds),
    OS_CLIENT_SECURE_FILE: home.file('secure.yaml', 'clouds:\n  lab:\n    auth:\n      password: "0123"\n'),
  };
}

test('clouds.yaml, secure.yaml and OS_* each offer their accounts, however the file was saved', async () => {
  for (const saved of [CLOUDS, Buffer.from(`\uFEFF${CLOUDS.replaceAll('\n', '\r\n')}`, 'utf16le')]) {
    const found = await findAccounts({
      ...filesOf(saved),
      OS_AUTH_URL: 'https://rc.test',
      OS_USERNAME: 'cy',
      OS_PASSWORD: 'pw',
      OS_TENANT_ID: 't',
    });
    expect(found.map(({ label }) => label)).toEqual(['Cloud "lab"', 'Cloud "twin"', 'Cloud "robot"', 'cy on rc.test']);
    const [lab, twin, robot, openrc] = found.map(({ variables }) => variables);
    expect(lab).toEqual({
      ...LOGIN,
      OPENSTACK_CLOUD: 'lab',
      OPENSTACK_USER_DOMAIN_NAME: 'people',
      OPENSTACK_PROJECT_DOMAIN_NAME: 'people',
      OPENSTACK_REGION_NAME: 'north',
      OPENSTACK_CACERT: PEM,
    });
    expect(twin).toMatchObject({ OPENSTACK_USERNAME: 'bob', OPENSTACK_PROJECT_NAME: 'lab', OPENSTACK_VERIFY: 'false' });
    expect(twin).not.toHaveProperty('OPENSTACK_PASSWORD');
    expect(robot).toMatchObject({
      OPENSTACK_AUTH_TYPE: 'application-credential',
      OPENSTACK_APPLICATION_CREDENTIAL_ID: 'c1',
    });
    expect(openrc).toMatchObject({ OPENSTACK_PASSWORD: 'pw', OPENSTACK_PROJECT_ID: 't' });
  }
});

test('the named cloud fills in answers, but never those of another account', async () => {
  const env = { ...filesOf(), OS_CLOUD: 'lab' };
  expect(await discover({}, env)).toMatchObject(LOGIN);
  expect(await discover({ OPENSTACK_CLOUD: 'twin' }, { ...env, OS_PASSWORD: 'typed' })).toMatchObject({
    OPENSTACK_PASSWORD: 'typed',
  });
  expect(await discover({ OPENSTACK_PROJECT_ID: 'p2' }, env)).not.toHaveProperty('OPENSTACK_PROJECT_NAME');
  for (const known of [
    { OPENSTACK_AUTH_URL: 'https://other.test' },
    { OPENSTACK_USERNAME: 'bob' },
    { OPENSTACK_USER_ID: 'u2' },
  ] as Record<string, string>[])
    expect(await discover(known, env)).toEqual({});
  await expect(discover({ OPENSTACK_CLOUD: 'lob' }, env)).rejects.toMatchObject({
    remedy: 'Set OPENSTACK_CLOUD to one of: lab, twin, robot, sso.',
  });
  await expect(discover({ OPENSTACK_CLOUD: 'sso' }, env)).rejects.toMatchObject({ code: 'unsupported-sign-in' });
});

test('a broken file is named by line, is not quoted, and stops no cluster that has its answers', async () => {
  const env = { ...filesOf('clouds:\n  lab:\n    password: "hunter2\n  x: [\n'), OS_CLOUD: 'lab' };
  await expect(discover({}, env)).rejects.toThrow(/^(?!.*hunter2)\S+clouds\.yaml:\d: This is not valid YAML/);
  expect(await discover(LOGIN, env)).toEqual({});
  expect(() => parseClouds('clouds: { lab: { password: *hunter2 } }', 'it')).toThrow(
    /^(?!.*hunter2)it:1: There is no anchor/,
  );
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        fc.string(),
        fc.jsonValue().map((clouds) => stringify({ clouds })),
      ),
      async (text) => {
        const outcome = await Promise.try(() => parseClouds(text, 'it')).then(
          () => 'read',
          (error) => error.code,
        );
        expect(['read', 'clouds-file-invalid']).toContain(outcome);
      },
    ),
    SEEDED,
  );
});

test('any password survives the way through upstream’s variables and back', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('0123', 'null', '~', 'no', '1e3')),
      async (OPENSTACK_PASSWORD) => {
        const packed = base64(cloudsYaml(answersWith({ OPENSTACK_CLOUD: 'lab', OPENSTACK_PASSWORD })));
        const found = await discover({}, { OPENSTACK_CLOUD_YAML_B64: packed, OPENSTACK_CLOUD_CACERT_B64: 'Cg==' });
        expect(found).toMatchObject({ ...LOGIN, OPENSTACK_PASSWORD });
        expect(found).not.toHaveProperty('OPENSTACK_CACERT');
      },
    ),
    SEEDED,
  );
});

test('only the chosen cloud is sent on, to the provider and to the cloud controller manager', async () => {
  const answers = answersWith(await discover({ OPENSTACK_CLOUD: 'lab' }, filesOf()));
  const manifests: any[] = await openstack.manifests(answers);
  const secret = manifests.find(({ metadata }) => metadata.name === 'demo-cloud-config');
  const { clouds } = parse(textIn(secret, 'clouds.yaml')!, { version: '1.1' });
  expect([Object.keys(clouds), clouds.lab.auth.password, textIn(secret, 'cacert')]).toEqual([['lab'], '0123', PEM]);
  expect(manifests.find(({ kind }) => kind === 'OpenStackMachineTemplate').spec.template.spec).toEqual({
    flavor: '0123',
    image: { filter: { name: "eq:it's: #1" } },
  });
  const delivered = await deliveredBy(openstack, answers);
  const lines = textIn(delivered.named('Secret', 'cloud-config'), 'cloud.conf')!.split('\n');
  expect(lines).toEqual(
    expect.arrayContaining(['password = "0123"', 'tenant-name = "lab"', 'ca-file = "/etc/config/ca.crt"']),
  );
  expect(
    delivered.named('DaemonSet', 'openstack-cloud-controller-manager').spec.template.spec.containers[0].env,
  ).toContainEqual({ name: 'CLUSTER_NAME', value: 'demo' });
  expect(delivered.named('DaemonSet', 'calico-node')).toBeDefined();
});

test('each bad answer is refused at its own field', () => {
  expect(openstack.problems(answersWith())).toEqual([]);
  const bad = {
    OPENSTACK_AUTH_URL: 'https://ada:pw@lab.test',
    OPENSTACK_USERNAME: '',
    OPENSTACK_PROJECT_NAME: '',
    OPENSTACK_CACERT: '/etc/ca.pem',
    OPENSTACK_EXTERNAL_NETWORK_ID: 'public',
    OPENSTACK_DNS_NAMESERVERS: '10.0.0.2,dns.test',
    OPENSTACK_NODE_CIDR: '192.168.5.0',
    OPENSTACK_ROOT_VOLUME_GIB: '0',
    OPENSTACK_SUBNET_ID: 'private',
    OPENSTACK_ROUTER_ID: ID,
    OPENSTACK_API_SERVER_FLOATING_IP: 'api.test',
  };
  for (const [variable, value] of Object.entries(bad))
    expect(openstack.problems(answersWith({ [variable]: value }))).toMatchObject([{ field: `variables.${variable}` }]);
  expect(
    openstack.problems({ ...answersWith({ OPENSTACK_API_SERVER_FRONT: 'floating-ip' }), controlPlanes: 3 }),
  ).toHaveLength(1);
});

test.each(['10.0.0.0/10', '10.0.0.0/13'])('the machines’ subnet may not lie in the pod network %s', (POD_CIDR) => {
  expect(openstack.problems(answersWith({ POD_CIDR }))).toMatchObject([{ field: 'variables.POD_CIDR' }]);
});

test('Test connection signs in once, and the checks and lists follow the catalog', async () => {
  await using keystone = await startKeystone({
    secret: '0123',
    services: ['compute', 'network', 'image'],
    regions: ['north', 'south'],
    replies: {
      '/south/compute/flavors/detail': { flavors: [{ id: 'f1', name: 'm1', vcpus: 2, ram: 4096, disk: 40 }] },
      '/south/compute/os-keypairs': { keypairs: [{ keypair: { name: 'mine' } }] },
      '/south/compute/os-availability-zone': {
        availabilityZoneInfo: [{ zoneName: 'nova', zoneState: { available: true } }],
      },
      '/south/image/v2/images': { images: ['kube', null].map((name) => ({ name, status: 'active' })) },
      '/north/network/v2.0/networks': { networks: [] },
      '/south/network/v2.0/subnets': { subnets: [SUBNET] },
      '/south/network/v2.0/routers': { routers: [{ id: 'r1', name: '' }] },
      '/south/network/v2.0/floatingips': {
        floatingips: [null, 'p'].map((port_id, at) => ({
          id: 'f',
          floating_ip_address: `203.0.113.${at}`,
          floating_network_id: 'n1',
          port_id,
        })),
      },
      '/south/network/v2.0/networks': { networks: [{ id: 'n1', name: 'public' }] },
    },
  });
  const at = (changes = {}) =>
    answersWith({ OPENSTACK_AUTH_URL: keystone.origin, OPENSTACK_CACERT: keystone.ca, ...changes });
  await expect(testConnection(at({ OPENSTACK_CACERT: '' }), NEVER)).rejects.toMatchObject({
    code: 'certificate-untrusted',
  });
  expect(await testConnection(at(), NEVER)).toEqual({ status: 'connected', identity: 'ada in the project lab' });
  expect(keystone.requests).toHaveLength(1);
  await expect(testConnection(at({ OPENSTACK_PASSWORD: 'wrong' }), NEVER)).rejects.toThrow('requires authentication');

  const complaints = async (changes = {}) =>
    (await platformChecks(at(changes)))
      .filter(({ id, status }) => ['openstack-name', 'services', 'certificate'].includes(id) && status !== 'pass')
      .map(({ status, field }) => `${status} ${field}`);
  const south = { OPENSTACK_REGION_NAME: 'south' };
  expect(await complaints()).toEqual(['block variables.OPENSTACK_REGION_NAME']);
  expect(await complaints(south)).toEqual(['block name', 'block variables.OPENSTACK_API_SERVER_FRONT']);
  const bare = { OPENSTACK_API_SERVER_FRONT: 'floating-ip' };
  expect(await complaints({ ...bare, OPENSTACK_REGION_NAME: 'north', OPENSTACK_VERIFY: 'false' })).toEqual([
    'warn variables.OPENSTACK_VERIFY',
  ]);
  expect(await complaints({ ...bare, ...south })).toEqual(['block name']);
  expect(keystone.requests.map(({ url }) => url.search)).toContain('?name=k8s-clusterapi-cluster-default-demo');

  const listed = [];
  for (const { variable } of openstack.info.questions.filter(({ kind }) => kind === 'pick'))
    listed.push((await listChoices(variable, at(south), NEVER)).map(({ value }) => value));
  expect(listed).toEqual([['nova'], ['kube'], ['m1'], ['m1'], ['mine'], ['n1'], [ID], ['203.0.113.0'], ['r1']]);
  expect(keystone.requests.at(-1)!.headers['x-auth-token']).toBe(TOKEN);
});

const POOLS = {
  workers: 5,
  pools: [
    { name: 'web', size: 3, zones: ['east', 'west'] },
    { name: 'data', size: 2, machineType: 'large', diskGiB: 100 },
  ],
};

async function specsOf(answers: any) {
  const manifests: any[] = await openstack.manifests(answers);
  return (kind: string) => manifests.filter((one) => one.kind === kind).map(({ spec }) => spec.template?.spec ?? spec);
}

test('each pool has its own flavor, boot volume and zones, and is billed', async () => {
  const answers = { ...answersWith({ OPENSTACK_ROOT_VOLUME_GIB: '40' }), ...POOLS };
  const specs = await specsOf(answers);
  expect(specs('OpenStackMachineTemplate').map(({ flavor, rootVolume }) => `${flavor} ${rootVolume.sizeGiB}`)).toEqual([
    '0123 40',
    '0123 40',
    '0123 40',
    'large 100',
  ]);
  expect(specs('MachineDeployment').map(({ failureDomain }) => failureDomain)).toEqual(['east', 'west', undefined]);
  expect((await planOf(openstack, answers)).resources.slice(1, 5)).toMatchObject([
    { count: 3, detail: expect.stringMatching(/^0123.*east, west/) },
    { count: 2, detail: expect.stringMatching(/^large/) },
    { count: 4, detail: '40 GiB' },
    { count: 2, detail: '100 GiB' },
  ]);
});

test.each([
  ['calico', { allNodesSecurityGroupRules: [{ protocol: 'udp', portRangeMin: 4789 }] }],
  ['flannel', { allNodesSecurityGroupRules: [{ protocol: 'udp', portRangeMin: 8472 }] }],
  ['none', { allowAllInClusterTraffic: true }],
])('the security groups admit the pod network %s', async (POD_NETWORK, groups) => {
  expect((await specsOf(answersWith({ POD_NETWORK })))('OpenStackCluster')).toMatchObject([
    { managedSecurityGroups: groups },
  ]);
});

test.each([
  ['pools.0.spot', {}, { workers: 1, pools: [{ name: 'web', size: 1, spot: true }] }],
  ['tags.team', {}, { tags: { team: 'a/b' } }],
  ['tags.team', {}, { tags: { team: 'x'.repeat(56) } }],
  ['apiAllowedRanges', { OPENSTACK_API_SERVER_FRONT: 'floating-ip' }, { apiAllowedRanges: ['203.0.113.0/24'] }],
  ['variables.OPENSTACK_ROUTER_ID', { OPENSTACK_SUBNET_ID: ID }, { apiAllowedRanges: ['203.0.113.0/24'] }],
  ['variables.OPENSTACK_DNS_NAMESERVERS', { OPENSTACK_SUBNET_ID: ID, OPENSTACK_DNS_NAMESERVERS: '10.0.0.2' }, {}],
])('what OpenStack cannot honour is refused at %s', async (field, variables, keys) => {
  expect(await problemsOf({ ...answersWith(variables), ...keys })).toMatchObject([{ field }]);
});

async function cloudWith(replies: Record<string, unknown>, variables = {}) {
  const services = ['compute', 'network', 'image', 'load-balancer', 'volumev3'];
  const keystone = await startKeystone({ secret: '0123', services, replies });
  onTestFinished(() => keystone[Symbol.asyncDispose]());
  return answersWith({ OPENSTACK_AUTH_URL: keystone.origin, OPENSTACK_CACERT: keystone.ca, ...variables });
}

const checkOf = async (answers: any, id: string) => (await platformChecks(answers)).find((one) => one.id === id);

test.each([
  ['v2.26', ['amphora', 'ovn'], 'pass'],
  ['v2.26', ['ovn'], 'block'],
  ['v2.8', ['amphora'], 'block'],
  ['v2.26', undefined, 'block'],
])('with Octavia %s and %s, allowed ranges %s', async (id, names, status) => {
  const answers = await cloudWith({
    '/one/load-balancer/': { versions: [{ id: 'v2.0' }, { id }] },
    '/one/load-balancer/v2.0/lbaas/providers': names && { providers: names.map((name) => ({ name })) },
  });
  const limited = { ...answers, apiAllowedRanges: ['203.0.113.0/24'] };
  expect(await checkOf(limited, 'openstack-ranges')).toMatchObject({ status });
});

test('a shortage of volumes or load balancers blocks, though Nova and Neutron hide their quotas', async () => {
  const absolute = { maxTotalVolumes: -1, maxTotalVolumeGigabytes: 250, totalGigabytesUsed: 60 };
  const answers = await cloudWith({
    '/one/compute/flavors/detail': { flavors: [] },
    '/one/volumev3/limits': { limits: { absolute } },
    '/one/load-balancer/v2.0/lbaas/quotas/p1': { quota: { load_balancer: 1 } },
    '/one/load-balancer/v2.0/lbaas/loadbalancers?project_id=p1': { loadbalancers: [{}] },
  });
  expect((await checkOf({ ...answers, ...POOLS }, 'openstack-quota'))?.detail).toBe(
    'The project lab is short of GiB of volumes (needs 200, has 190 of 250 left), load balancers (needs 1, has 0 of 1 left).',
  );
});

test('workers spread over the zones, unless their boot volumes might be made in another', async () => {
  const zones = ['west', 'down', 'east'].map((zoneName) => ({
    zoneName,
    zoneState: { available: zoneName !== 'down' },
  }));
  const given = await cloudWith({
    '/one/compute/os-availability-zone': { availabilityZoneInfo: zones },
    '/one/volumev3/os-availability-zone': { availabilityZoneInfo: zones },
  });
  const answers = withDefaults({ ...given, ...POOLS }, openstack.info);
  const chosen = resolvedPools(answers, openstack.info.honours).map((pool) => account.zones!(answers, pool, NEVER));
  expect(await Promise.all(chosen)).toEqual([['east', 'west'], []]);
});

test('an upgrade is refused an image that is missing, or of another minor version', async () => {
  const answers = await cloudWith({
    '/one/image/v2/images': { images: [] },
    '/one/image/v2/images?name=kube': { images: [{ name: 'kube', status: 'active', kube_version: '1.35.2' }] },
  });
  const statusOf = async (OPENSTACK_IMAGE_NAME: string, kubernetesVersion: string) => {
    const variables = { ...answers.variables, OPENSTACK_IMAGE_NAME };
    return (await imageChecks({ ...answers, kubernetesVersion, variables }, [], NEVER))[0].status;
  };
  const statuses = ['v1.35.2', 'v1.35.0', 'v1.36.0'].map((version) => statusOf('kube', version));
  expect(await Promise.all([...statuses, statusOf('cube', 'v1.35.2')])).toEqual(['pass', 'warn', 'block', 'block']);
});
