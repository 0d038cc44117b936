import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { listChoices, testConnection } from '../../../electron/engine/answers/account.ts';
import { platformChecks } from '../../../electron/engine/answers/checks.ts';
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
    image: { filter: { name: "it's: #1" } },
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
      '/south/compute/flavors/detail': { flavors: [{ name: 'm1', vcpus: 2, ram: 4096, disk: 40 }] },
      '/south/compute/os-keypairs': { keypairs: [{ keypair: { name: 'mine' } }] },
      '/south/compute/os-availability-zone': { availabilityZoneInfo: [{ zoneName: 'nova' }] },
      '/south/image/v2/images': { images: [{ name: 'kube' }, { name: null }] },
      '/north/network/v2.0/networks': { networks: [] },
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
    (await platformChecks(at(changes))).flatMap(({ status, field }) => (status === 'pass' ? [] : `${status} ${field}`));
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
  expect(listed).toEqual([['nova'], ['kube'], ['m1'], ['m1'], ['mine'], ['n1']]);
  expect(keystone.requests.at(-1)!.headers['x-auth-token']).toBe(TOKEN);
});
