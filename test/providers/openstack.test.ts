import { randomBytes, randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { base64 } from '../../shared/node/kube/objects.ts';
import { watchForCanary } from '../support/clouds/canary.ts';
import { everyKeyFile } from '../support/clouds/every-key.ts';
import { succeeded } from '../support/command.ts';
import { TestHome } from '../support/home.ts';
import { startKeystone, TOKEN } from '../support/clouds/keystone.ts';

const PATIENT = { timeout: 240_000 };
const newSecret = () => `it's: #1 a$b$&c "\\ ${randomBytes(9).toString('hex')}`;

/** Every other call is refused, which the checks only warn of. */
const replies = {
  '/one/image/v2/images': { images: [{ name: 'kube-v1.34.3', status: 'active' }] },
  '/one/compute/os-availability-zone': {
    availabilityZoneInfo: ['nova', 'east', 'west'].map((zoneName) => ({ zoneName, zoneState: { available: true } })),
  },
  '/one/load-balancer/': { versions: [{ id: 'v2.26' }] },
  '/one/load-balancer/v2.0/lbaas/providers': { providers: [{ name: 'amphora' }] },
};

type Keystone = Awaited<ReturnType<typeof startKeystone>>;

/** Creates until the provider has signed in and been refused by Neutron, and returns the body of its sign-in. */
async function createUntilRefused(home: TestHome, keystone: Keystone, secrets: string[], ...options: string[]) {
  using canary = watchForCanary(...secrets);
  const create = ['--json', 'cluster', 'create', 'demo', '--platform', 'openstack', '--secrets', 'file', ...options];
  const preview = succeeded(await home.run(...create, '--dry-run'));
  const creating = home.start(...create);
  await creating.untilStep('infrastructure');
  await creating.until(
    ({ type, process }) => type === 'process' && process.name === 'openstack' && process.state === 'healthy',
  );

  const byProvider = () =>
    keystone.requests.filter(({ headers }) => headers['user-agent']?.includes('cluster-api-provider-openstack'));
  await expect
    .poll(() => byProvider().find(({ url }) => url.pathname.includes('/network/'))?.headers['x-auth-token'], PATIENT)
    .toBe(TOKEN);
  await creating.until(
    ({ trouble }) => trouble?.source === 'OpenStackCluster/demo' && trouble.message.includes('Recorded'),
  );
  const { stdout, stderr } = await creating.signal('SIGINT');
  expect(await canary.findings({ home, texts: [preview.stdout, stdout, stderr] })).toEqual([]);
  await home.ok('cluster', 'delete', 'demo', '--yes', '--force', '--abandon');

  const [first] = byProvider();
  const ours = keystone.requests.find(({ headers }) => headers['user-agent'] === 'slipway')!;
  expect(JSON.parse(ours.body)).toEqual(JSON.parse(first.body));
  return JSON.parse(first.body).auth;
}

test('a file that uses every key passes the real CRDs and webhooks', async () => {
  const secret = newSecret();
  const [subnet, router] = [randomUUID(), randomUUID()];
  const own = { id: subnet, name: 'mine', cidr: '10.7.0.0/24', ip_version: 4, enable_dhcp: true, dns_nameservers: [] };
  await using keystone = await startKeystone({
    secret,
    replies: { ...replies, '/one/network/v2.0/subnets': { subnets: [own] } },
  });
  await using home = new TestHome();
  Object.assign(home.env, { OPENSTACK_APPLICATION_CREDENTIAL_SECRET: secret });
  const file = await everyKeyFile(home, 'openstack', {
    name: 'demo',
    tags: { team: 'web', 'cost centre': '' },
    apiAllowedRanges: ['203.0.113.0/24'],
    pools: [
      { name: 'web', size: 3, zones: ['east', 'west'], labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
      { name: 'data', size: 1, machineType: 'm1.large', diskGiB: 100, zones: ['nova'] },
    ],
    variables: {
      OPENSTACK_AUTH_URL: keystone.authUrl,
      OPENSTACK_CACERT: keystone.ca,
      OPENSTACK_APPLICATION_CREDENTIAL_ID: 'c1',
      OPENSTACK_IMAGE_NAME: 'kube-v1.34.3',
      OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: 'm1.medium',
      OPENSTACK_SSH_KEY_NAME: 'mine',
      OPENSTACK_SUBNET_ID: subnet,
      OPENSTACK_ROUTER_ID: router,
      OPENSTACK_API_SERVER_FLOATING_IP: '127.0.0.9',
      POD_NETWORK: 'flannel',
    },
  });
  const creating = home.start('--json', 'cluster', 'create', '-f', file, '--secrets', 'file');
  await creating.until(({ trouble }) => trouble?.source === 'OpenStackCluster/demo');

  const kubectl = home.kubectl(home.inCluster('demo', 'system', 'tmp', 'kubeconfig'));
  const { spec } = await kubectl.json('get', 'openstackcluster', 'demo');
  expect(spec).toMatchObject({
    tags: ['team=web', 'cost centre='],
    apiServerLoadBalancer: { enabled: true, provider: 'amphora', allowedCIDRs: ['203.0.113.0/24'] },
    subnets: [{ id: subnet }],
    router: { id: router },
  });
  expect(spec).not.toHaveProperty('managedSubnets');
  // The provider checks more of a machine than of its template.
  const machines = (await kubectl.json('get', 'openstackmachinetemplates')).items.map((template: any) => ({
    apiVersion: template.apiVersion,
    kind: 'OpenStackMachine',
    metadata: { name: template.metadata.name },
    spec: template.spec.template.spec,
  }));
  expect(machines).toHaveLength(4);
  await kubectl.apply(...machines);
  expect((await creating.signal('SIGINT')).code).toBe(130);
});

test('with upstream’s variables alone, the provider signs in as the chosen cloud’s user', async () => {
  const [password, another] = [newSecret(), newSecret()];
  await using keystone = await startKeystone({ secret: password, replies });
  await using home = new TestHome();
  const auth = { auth_url: keystone.authUrl, username: 'ada', password, project_name: 'lab', domain_name: 'people' };
  Object.assign(home.env, {
    OPENSTACK_CLOUD: 'lab',
    OPENSTACK_CLOUD_YAML_B64: base64(
      stringify({ clouds: { other: { auth: { ...auth, password: another } }, lab: { auth } } }),
    ),
    OPENSTACK_CLOUD_CACERT_B64: base64(keystone.ca),
    OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: 'm1.medium',
    OPENSTACK_NODE_MACHINE_FLAVOR: '0123',
    OPENSTACK_DNS_NAMESERVERS: '10.0.0.2',
    OPENSTACK_EXTERNAL_NETWORK_ID: '4e3f0f0e-8a5b-4d0c-9b1a-0d6c2f1e7a90',
    OPENSTACK_FAILURE_DOMAIN: 'nova',
    OPENSTACK_IMAGE_NAME: "it's: #1",
    OPENSTACK_SSH_KEY_NAME: 'mine',
  });
  const domain = { name: 'people' };
  expect(await createUntilRefused(home, keystone, [password, another])).toEqual({
    identity: { methods: ['password'], password: { user: { name: 'ada', password, domain } } },
    scope: { project: { name: 'lab', domain } },
  });
});

test('an application credential from clouds.yaml and secure.yaml is enough, with the fewest answers', async () => {
  const secret = newSecret();
  await using keystone = await startKeystone({ secret, services: ['compute', 'network', 'image'], replies });
  await using home = new TestHome();
  const auth = { auth_url: keystone.authUrl, application_credential_id: 'c1' };
  Object.assign(home.env, {
    OS_CLOUD: 'lab',
    OS_CLIENT_CONFIG_FILE: home.file('clouds.yaml', stringify({ clouds: { lab: { auth, cacert: keystone.caFile } } })),
    OS_CLIENT_SECURE_FILE: home.file(
      'secure.yaml',
      stringify({ clouds: { lab: { auth: { application_credential_secret: secret } } } }),
    ),
    OPENSTACK_IMAGE_NAME: 'kube',
    OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR: 'm1.medium',
  });
  const options = ['--set', 'OPENSTACK_API_SERVER_FRONT=floating-ip', '--set', 'OPENSTACK_ROOT_VOLUME_GIB=40'];
  expect(await createUntilRefused(home, keystone, [secret], ...options)).toEqual({
    identity: { methods: ['application_credential'], application_credential: { id: 'c1', secret } },
  });
});
