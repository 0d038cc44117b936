// Against Debian's real Keystone, Glance, Neutron and Nova. No machine boots, and there is no Octavia or Cinder.
import { afterAll, beforeAll, expect, onTestFailed, test } from 'vitest';
import { stringify } from 'yaml';
import { listChoices } from '../../electron/engine/answers/account.ts';
import { platformChecks } from '../../electron/engine/answers/checks.ts';
import { account } from '../../electron/engine/platforms/openstack/account.ts';
import { openstack } from '../../electron/engine/platforms/openstack/index.ts';
import { ruleCount } from '../../electron/engine/platforms/openstack/security-groups.ts';
import { withDefaults } from '../../shared/common/platforms.ts';
import { startOneWorkerOfEach } from '../support/clouds/every-key.ts';
import { type Api, type OpenStack, startOpenStack } from '../support/clouds/openstack.ts';
import { expectDeleted, NAME, PATIENT } from '../support/clouds/provider-trial.ts';
import { TestHome } from '../support/home.ts';

const NEVER = new AbortController().signal;
const PASSWORD = `it's: #1 a$b "\\`;
const VERSION = 'v1.34.3';
const IMAGE = `it's: kube-${VERSION}`;
const PUBLIC_KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGJ4mWv0bH0oJb0zq2p5m0eY6l0i3d8xq9x3m8Qk1m2n test';
const FLAVORS = { medium: [2, 4096, 40], large: [8, 16_384, 80], tiny: [1, 512, 20], diskless: [2, 4096, 0] };

let cloud: OpenStack;
let external: string;

beforeAll(async () => {
  cloud = await startOpenStack();
  for (const [name, [vcpus, ram, disk]] of Object.entries({ ...FLAVORS, unplaceable: [2, 4096, 10_000_000] }))
    await cloud.admin('compute', 'POST flavors', { flavor: { name, vcpus, ram, disk } });
  await cloud.addImage(IMAGE, { min_disk: 20 });
  await cloud.addZone('east', 'host1');
  await cloud.addZone('west', 'host2');
  external = await cloud.addExternalNetwork('public', 1);
  await cloud.addExternalNetwork('other', 2);
}, 1_800_000);
afterAll(() => cloud?.[Symbol.asyncDispose]());

async function projectNamed(name: string, role?: string) {
  onTestFailed(() => console.error(cloud.logs()));
  const project = await cloud.addProject(name, PASSWORD, role);
  const answersWith = (variables = {}, keys = {}): any => ({
    ...openstack.info.defaults,
    name: NAME,
    kubernetesVersion: VERSION,
    ...keys,
    variables: {
      OPENSTACK_AUTH_URL: cloud.authUrl,
      OPENSTACK_AUTH_TYPE: 'password',
      OPENSTACK_USERNAME: name,
      OPENSTACK_PASSWORD: PASSWORD,
      OPENSTACK_PROJECT_NAME: name,
      OPENSTACK_IMAGE_NAME: IMAGE,
      OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: 'medium',
      OPENSTACK_EXTERNAL_NETWORK_ID: external,
      OPENSTACK_API_SERVER_FRONT: 'floating-ip',
      ...variables,
    },
  });
  return { ...project, answersWith };
}

/** What is not passed, by check, but for the warning that loopback has no TLS. */
async function complaints(answers: any) {
  const checks = (await platformChecks(answers)).filter(({ id, status }) => status !== 'pass' && id !== 'certificate');
  return Object.fromEntries(
    checks.map(({ id, status, field = '', detail }) => [id.replace('openstack-', ''), `${status} ${field}: ${detail}`]),
  );
}

const matching = (patterns: Record<string, RegExp>) =>
  Object.fromEntries(Object.entries(patterns).map(([id, pattern]) => [id, expect.stringMatching(pattern)]));

async function inventory(api: Api) {
  const held: Record<string, any[]> = { servers: (await api('compute', 'GET servers/detail')).servers };
  for (const kind of ['networks', 'subnets', 'routers', 'ports', 'floatingips', 'security-groups'])
    held[kind] = (await api('network', `GET ${kind}`))[kind.replace('-', '_')];
  return held;
}

const idsOf = async (api: Api) =>
  Object.entries(await inventory(api)).flatMap(([kind, all]) => all.map(({ id }) => `${kind} ${id}`).toSorted());

async function untilServers(api: Api, wanted: string[]) {
  const states = async () =>
    (await api('compute', 'GET servers/detail')).servers
      .map(({ status, addresses }: any) => status + (JSON.stringify(addresses).includes('floating') ? ' public' : ''))
      .toSorted();
  await expect.poll(states, { ...PATIENT, interval: 2000 }).toEqual(wanted);
}

/** Creates until Nova has finished with the first server, and then with one of each group of workers if `groups` is given. */
async function createUntilServer(home: TestHome, api: Api, answers: any, state: string, groups = 0) {
  const { OPENSTACK_PASSWORD, ...variables } = answers.variables;
  Object.assign(home.env, { OPENSTACK_PASSWORD });
  const file = home.file(
    'cluster.yaml',
    stringify({ ...answers, workers: answers.pools ? undefined : answers.workers, variables }),
  );
  const run = home.start('--json', 'cluster', 'create', '-f', file, '--secrets', 'file');
  onTestFailed(() => console.error(run.stdout.slice(-6000)));
  await run.untilStep('infrastructure');
  await untilServers(api, [state]);
  if (groups > 0) {
    await startOneWorkerOfEach(home, home.kubectl(home.inCluster(NAME, 'system', 'tmp', 'kubeconfig')));
    await untilServers(api, [...Array(groups).fill('ACTIVE'), state]);
  }
  await run.signal('SIGINT');
  return inventory(api);
}

const rulesOf = (held: Record<string, any[]>) =>
  held['security-groups'].flatMap(({ name, security_group_rules }) => (name === 'default' ? [] : security_group_rules));

test('the checks name each mistake before anything is made', async () => {
  const { id, userId, api, answersWith } = await projectNamed('checked');
  const before = await idsOf(api);
  await api('compute', 'POST os-keypairs', { keypair: { name: 'mine', public_key: PUBLIC_KEY } });
  const dns = { OPENSTACK_DNS_NAMESERVERS: '10.0.0.2' };
  const good = answersWith({ ...dns, OPENSTACK_SSH_KEY_NAME: 'mine' });
  expect(await complaints(good)).toEqual({});
  expect(await account.imageVersions!(withDefaults(good, openstack.info), NEVER)).toEqual([VERSION]);
  expect(await listChoices('OPENSTACK_EXTERNAL_NETWORK_ID', good, NEVER)).toHaveLength(2);

  const wrong = {
    OPENSTACK_IMAGE_NAME: 'cube',
    OPENSTACK_SSH_KEY_NAME: 'yours',
    OPENSTACK_EXTERNAL_NETWORK_ID: '',
  };
  const pools = [
    { name: 'web', size: 3, machineType: 'large', zones: ['east', 'north'] },
    { name: 'data', size: 1, machineType: 'diskless' },
  ];
  await cloud.admin('network', `PUT quotas/${id}`, { quota: { floatingip: 0 } });
  expect(await complaints(answersWith(wrong, { workers: 4, pools }))).toEqual(
    matching({
      image: /^block variables.OPENSTACK_IMAGE_NAME: .*no image called "cube"/,
      flavors: /^block pools.1.machineType: diskless has no disk/,
      'key-pair': /^block variables.OPENSTACK_SSH_KEY_NAME/,
      zones: /^block pools.0.zones.1/,
      'external-network': /^block .*has 2 external networks/,
      dns: /^warn variables.OPENSTACK_DNS_NAMESERVERS/,
      quota: /^block .*vCPUs \(needs 28, has 20 of 20 left\), MiB of memory .*, floating IPs \(needs 1, has 0/,
    }),
  );
  await cloud.admin('network', `DELETE quotas/${id}`);

  await cloud.addImage('twin');
  await cloud.addImage('twin', {}, false);
  const { application_credential: credential } = await api('identity', `POST users/${userId}/application_credentials`, {
    application_credential: { name: 'brief', expires_at: '2100-01-01T00:00:00' },
  });
  const others = {
    OPENSTACK_AUTH_TYPE: 'application-credential',
    OPENSTACK_APPLICATION_CREDENTIAL_ID: credential.id,
    OPENSTACK_APPLICATION_CREDENTIAL_SECRET: credential.secret,
    OPENSTACK_IMAGE_NAME: 'twin',
    OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: 'tiny',
    OPENSTACK_SUBNET_ID: external,
    OPENSTACK_API_SERVER_FLOATING_IP: '127.0.0.9',
  };
  expect(await complaints(answersWith(others))).toEqual(
    matching({
      rights: /^warn .*expires on 2100-01-01/,
      image: /^block .*2 images are called twin/,
      flavors: /^block .*too little for a control plane/,
      'external-network': /^block variables.OPENSTACK_API_SERVER_FLOATING_IP/,
      subnet: /^block variables.OPENSTACK_SUBNET_ID/,
      dns: /^warn variables.OPENSTACK_SUBNET_ID/,
    }),
  );

  const reader = await projectNamed('onlooker', 'reader');
  expect(await complaints(reader.answersWith(dns))).toEqual(matching({ rights: /^block .*can only read/ }));
  expect(await idsOf(api)).toEqual(before);
});

test('a create gets as far as a server, and a delete leaves nothing', async () => {
  const { api, answersWith } = await projectNamed('new');
  const before = await idsOf(api);
  await using home = new TestHome();
  const pools = [
    { name: 'web', size: 2 },
    { name: 'small', size: 1, machineType: 'tiny', zones: ['west'] },
  ];
  const answers = answersWith({ OPENSTACK_DNS_NAMESERVERS: '10.0.0.2' }, { tags: { team: 'web' }, workers: 3, pools });
  const held = await createUntilServer(home, api, answers, 'ACTIVE public', 3);

  const placed = held.servers.map(
    (one) => `${one.name} ${one.flavor.original_name} ${one['OS-EXT-AZ:availability_zone']}`,
  );
  expect(placed.toSorted()).toEqual([
    expect.stringMatching(/^trial-control-plane-\w+ medium /),
    'trial-small tiny west',
    'trial-web medium east',
    'trial-web-z2 medium west',
  ]);
  const tagged = { tags: expect.arrayContaining(['team=web']) };
  expect(held).toMatchObject({
    servers: [tagged, tagged, tagged, tagged],
    routers: [tagged],
    floatingips: [tagged],
    subnets: expect.arrayContaining([expect.objectContaining({ ...tagged, dns_nameservers: ['10.0.0.2'] })]),
  });
  expect(rulesOf(held)).toHaveLength(ruleCount(answers));
  expect(rulesOf(held).filter(({ port_range_min }) => port_range_min === 4789)).toHaveLength(4);
  expect(await complaints(answers)).toEqual(matching({ name: /^block name: k8s-clusterapi-cluster-default-trial/ }));

  await expectDeleted(home);
  expect(await idsOf(api)).toEqual(before);
});

test('a delete leaves the user’s network, router and floating IP', async () => {
  const { api, answersWith } = await projectNamed('own');
  const make = async (kind: string, fields: object) =>
    (await api('network', `POST ${kind}s`, { [kind]: fields }))[kind];
  const network = await make('network', { name: 'mine' });
  const range = { ip_version: 4, cidr: '192.168.7.0/24', dns_nameservers: ['10.0.0.2'] };
  const subnet = await make('subnet', { network_id: network.id, ...range });
  const router = await make('router', { external_gateway_info: { network_id: external } });
  const { floating_ip_address: address } = await make('floatingip', { floating_network_id: external });
  const answers = answersWith({
    OPENSTACK_SUBNET_ID: subnet.id,
    OPENSTACK_ROUTER_ID: router.id,
    OPENSTACK_API_SERVER_FLOATING_IP: address,
    POD_NETWORK: 'none',
  });
  expect(await complaints(answers)).toEqual(matching({ subnet: /^warn .*no router/ }));
  await api('network', `PUT routers/${router.id}/add_router_interface`, { subnet_id: subnet.id });
  expect(await complaints(answers)).toEqual({});
  const ranges = (await platformChecks(answers)).find(({ id }) => id === 'network-ranges');
  expect(ranges?.detail).toContain('POD_CIDR is 10.244.0.0/16');

  const before = await idsOf(api);
  await using home = new TestHome();
  const held = await createUntilServer(home, api, answers, 'ACTIVE public');
  expect(held.servers[0].addresses.mine).toContainEqual(expect.objectContaining({ addr: address }));
  expect(rulesOf(held)).toHaveLength(ruleCount(answers));
  await expectDeleted(home);
  expect(await idsOf(api)).toEqual(before);
});

test('after a server that no host could take, a delete frees the floating IP too', async () => {
  const { api, answersWith } = await projectNamed('failed');
  const before = await idsOf(api);
  await using home = new TestHome();
  const answers = answersWith({ OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: 'unplaceable' });
  const held = await createUntilServer(home, api, answers, 'ERROR');
  expect(held.floatingips).toMatchObject([{ port_id: null }]);
  await expectDeleted(home);
  expect(await idsOf(api)).toEqual(before);
});
