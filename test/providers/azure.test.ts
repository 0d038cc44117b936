import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { findAccounts, listChoices, testConnection } from '../../electron/engine/answers/account.ts';
import { problemsOf } from '../../electron/engine/answers/problems.ts';
import { readCertificate } from '../../electron/engine/platforms/azure/certificate.ts';
import { planOf } from '../../electron/engine/platforms/cloud/manifests.ts';
import {
  ACCOUNT,
  azLogin,
  azureApi,
  CLIENT,
  CONTRIBUTOR,
  existingNetwork,
  OWNER,
  REFUSAL,
  size,
  SUBSCRIPTION,
  TENANT,
  TOKEN,
} from '../support/clouds/azure-api.ts';
import { everyKeyFile } from '../support/clouds/every-key.ts';
import { deliveredBy } from '../support/clouds/delivered.ts';
import { platformNamed } from '../../electron/engine/platforms/index.ts';
import { InputError } from '../../shared/common/errors.ts';
import { type Kubectl, TestHome } from '../support/home.ts';
import {
  answersFor,
  createUntilRefused,
  expectDeleted,
  expectHealthyBareSystem,
  formOf,
  homeBehind,
  hostsOf,
  NAME,
  PATIENT,
  podIn,
  proxyHere,
  verifiedToken,
} from '../support/clouds/provider-trial.ts';
import { type Recorded, type RecordingProxy, startRecordingProxy } from '../support/recording-proxy.ts';

const SECRET = `a$b$&c it's: #1 AzureCanary5d1e8b7c42`;
const PASSWORD = `pässword "AzureCanary90c3f6a1d8"`;
const signal = new AbortController().signal;

const files = new TestHome();
afterAll(() => files[Symbol.asyncDispose]());

function openssl(words: string) {
  return execFileSync('openssl', words.split(' '), {
    cwd: files.file(''),
    env: { ...process.env, PASSWORD },
    stdio: 'pipe',
  });
}
openssl('req -x509 -newkey rsa:2048 -nodes -subj /CN=trial -keyout key.pem -out cert.pem');
const [CERTIFICATE, KEY] = ['cert.pem', 'key.pem'].map((name) => readFileSync(files.file(name), 'utf8'));
const pkcs12 = (options: string) => openssl(`pkcs12 -export -in cert.pem -inkey key.pem ${options}`);
const LOCKED = pkcs12('-passout env:PASSWORD');

const withCertificate = (content: string | Buffer, password?: string) => ({
  ...ACCOUNT,
  CLUSTER_IDENTITY_TYPE: 'ServicePrincipalCertificate',
  AZURE_CLIENT_CERTIFICATE_PATH: files.file('client', content),
  ...(password && { AZURE_CLIENT_CERTIFICATE_PASSWORD: password }),
});

function isOurs(request: Recorded) {
  const { client_id, client_secret, client_assertion } = formOf(request);
  const signer = verifiedToken(client_assertion, new X509Certificate(CERTIFICATE).publicKey)?.sub;
  return client_id === CLIENT && (client_secret === SECRET || signer === CLIENT);
}

/** A subscription in which nothing exists and nothing may be made. */
const refusing = (roles = [OWNER]) => azureApi({ isOurs, roles, refuses: ({ method }) => method === 'PUT' }).respond;
const azure = refusing();

describe('the account', () => {
  test('finds a secret and a certificate in the environment as two accounts', async () => {
    const found = await findAccounts('azure', {
      ...ACCOUNT,
      HOME: files.folder,
      AZURE_CLIENT_SECRET: SECRET,
      AZURE_CLIENT_CERTIFICATE_PATH: '/mine.pfx',
    });
    expect(found.map(({ variables }) => variables)).toEqual([
      { ...ACCOUNT, CLUSTER_IDENTITY_TYPE: 'ServicePrincipal', AZURE_CLIENT_SECRET: SECRET },
      { ...ACCOUNT, CLUSTER_IDENTITY_TYPE: 'ServicePrincipalCertificate', AZURE_CLIENT_CERTIFICATE_PATH: '/mine.pfx' },
    ]);
    expect(await findAccounts('azure', { HOME: files.folder })).toEqual([]);
  });

  test('signs in with a secret, lists regions, and gives Azure’s words for a wrong secret', async () => {
    await proxyHere(azure);
    const answers = answersFor('azure', { ...ACCOUNT, AZURE_CLIENT_SECRET: SECRET });
    expect(await testConnection(answers, signal)).toMatchObject({ identity: expect.stringContaining('"Trial"') });
    expect(await listChoices('AZURE_LOCATION', answers, signal)).toMatchObject([{ value: 'westeurope' }]);
    await expect(
      testConnection(answersFor('azure', { ...ACCOUNT, AZURE_CLIENT_SECRET: 'expired-one' }), signal),
    ).rejects.toThrow(/AADSTS7000215: Invalid client secret provided\.$/);
  });

  test.each([
    ['PEM', () => KEY + CERTIFICATE, undefined],
    [
      'PEM from Notepad',
      () => Buffer.from(`\uFEFF${CERTIFICATE}${KEY}`.replaceAll('\n', '\r\n'), 'utf16le'),
      undefined,
    ],
    [
      'encrypted PEM',
      () => CERTIFICATE + openssl('pkcs8 -topk8 -in key.pem -passout env:PASSWORD').toString(),
      PASSWORD,
    ],
    ['PKCS #12', () => LOCKED, PASSWORD],
    ['PKCS #12 with no password', () => pkcs12('-passout pass:'), undefined],
    [
      'PKCS #12 as Windows exports it',
      () => pkcs12('-keypbe PBE-SHA1-3DES -certpbe PBE-SHA1-3DES -macalg sha1 -passout env:PASSWORD'),
      PASSWORD,
    ],
  ])('signs in with a certificate in %s', async (_, content, password) => {
    const proxy = await proxyHere(azure);
    expect(await testConnection(answersFor('azure', withCertificate(content(), password)), signal)).toMatchObject({
      status: 'connected',
    });
    const { publicKey, fingerprint } = new X509Certificate(CERTIFICATE);
    const { x5t } = verifiedToken(formOf(proxy.requests[0]).client_assertion, publicKey);
    expect(Buffer.from(x5t, 'base64url').toString('hex')).toBe(fingerprint.replaceAll(':', '').toLowerCase());
  });

  test.each([
    [() => withCertificate(LOCKED), 'is protected by a password'],
    [() => withCertificate(LOCKED, 'another one'), 'The password does not open'],
    [() => withCertificate(CERTIFICATE), 'holds no private key'],
    [() => withCertificate(KEY), 'holds no certificate'],
    [() => withCertificate(new X509Certificate(CERTIFICATE).raw), 'neither PEM nor PKCS #12'],
  ])('says why a certificate is of no use (%#)', async (variables, words) => {
    await expect(readCertificate(variables())).rejects.toThrow(words);
  });

  test('a file that is cut short anywhere is bad input', async () => {
    const property = fc.asyncProperty(
      fc.constantFrom(LOCKED, Buffer.from(CERTIFICATE + KEY)),
      fc.nat(),
      async (whole, length) => {
        const cut = whole.subarray(0, length % (whole.length - 1));
        await expect(readCertificate(withCertificate(cut, PASSWORD))).rejects.toBeInstanceOf(InputError);
      },
    );
    await fc.assert(property, { seed: 5 });
  });
});

test('wrong answers are reported together, each at its field', async () => {
  const wrong = {
    AZURE_TENANT_ID: '0123',
    AZURE_LOCATION: 'West Europe',
    AZURE_RESOURCE_GROUP: "it's: #1",
    AZURE_SSH_PUBLIC_KEY_B64: 'id_rsa.pub',
  };
  const problems = await problemsOf(
    answersFor('azure', { ...ACCOUNT, AZURE_CLIENT_SECRET: SECRET, USER_IDENTITY: 'mine', ...wrong }),
  );
  expect(problems.map(({ field }) => field)).toEqual(
    [...Object.keys(wrong), 'CI_RG'].map((name) => `variables.${name}`),
  );
});

test('the plan names the controller manager that is delivered', async () => {
  const answers = answersFor('azure', { ...ACCOUNT, AZURE_CLIENT_SECRET: SECRET, AZURE_LOCATION: 'westeurope' });
  const version = (await planOf(platformNamed(answers.platform), answers)).addons
    .find((line) => line.includes('controller manager'))
    ?.split(' ')
    .at(-1);
  expect(JSON.stringify(await deliveredBy(platformNamed('azure'), answers))).toContain(
    `/azure-cloud-controller-manager:${version}`,
  );
});

test('a template’s own identity signs in as the service principal', async () => {
  const template = files.file(
    'template.yaml',
    `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: \${CLUSTER_NAME}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureClusterIdentity
metadata:
  name: \${CLUSTER_IDENTITY_NAME}
spec:
  clientID: \${AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY}
  type: \${CLUSTER_IDENTITY_TYPE:=WorkloadIdentity}
`,
  );
  const answers = { ...answersFor('azure', { ...ACCOUNT, AZURE_CLIENT_SECRET: SECRET }), template };
  expect(await problemsOf(answers)).toEqual([]);
  const [secret, identity] = await platformNamed('azure').manifests(answers);
  expect(secret.data).toEqual({ clientSecret: btoa(SECRET) });
  expect(identity.spec).toMatchObject({
    type: 'ServicePrincipal',
    clientID: CLIENT,
    clientSecret: { name: secret.metadata.name },
  });
});

test('a bare system becomes healthy, on loopback alone', () =>
  expectHealthyBareSystem('azure', { azure: 'AzureCluster', aso: 'ResourceGroup' }));

/** Each signs in for itself, and only the proof that `isOurs` accepts gets the token. */
function expectCallsFromBoth({ requests }: RecordingProxy) {
  const from = (agent: RegExp) => requests.filter(({ headers }) => agent.test(headers['user-agent'] ?? ''));
  const [provider, operator] = [from(/cluster-api-provider-azure/), from(/aso-controller/)];
  expect(provider[0].url.pathname).toBe(`/subscriptions/${SUBSCRIPTION}/providers/Microsoft.Compute/skus`);
  const put = operator.find(({ method }) => method === 'PUT')!;
  expect(put.url.pathname).toBe(`/subscriptions/${SUBSCRIPTION}/resourceGroups/${NAME}`);
  expect(new Set([...provider, ...operator].map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Bearer ${TOKEN}`]),
  );
}

/** With those that the provider has added. */
async function controlPlaneRules(kubectl: Kubectl) {
  const [{ securityGroup }] = (await kubectl.json('get', 'azurecluster', NAME)).spec.networkSpec.subnets;
  return securityGroup.securityRules?.map(({ action, destinationPorts }: any) => `${action} ${destinationPorts}`);
}

test('with upstream’s variables and a contributor’s client secret, both controllers call Azure', async () => {
  await using proxy = await startRecordingProxy(refusing([CONTRIBUTOR]));
  await using home = homeBehind(proxy, {
    AZURE_TENANT_ID: TENANT,
    AZURE_SUBSCRIPTION_ID: SUBSCRIPTION,
    AZURE_CLIENT_ID_USER_ASSIGNED_IDENTITY: CLIENT,
    AZURE_CLIENT_SECRET: SECRET,
    AZURE_LOCATION: 'westeurope',
    AZURE_CONTROL_PLANE_MACHINE_TYPE: 'Standard_B2s',
    AZURE_NODE_MACHINE_TYPE: 'Standard_B2s',
    CLUSTER_IDENTITY_NAME: 'cluster-identity',
  });
  const trial = { home, platform: 'azure', machineKind: 'AzureMachine', secrets: [SECRET], refusal: REFUSAL };
  await createUntilRefused(trial, async ({ kubectl, addons }) => {
    expect(podIn(addons, 'cloud-controller-manager').containers[0].args).toEqual(
      expect.arrayContaining(['--cloud-config=/etc/kubernetes/azure.json', `--cluster-name=${NAME}`]),
    );
    expect(
      (await kubectl.json('get', 'kubeadmconfigtemplate', `${NAME}-md-0`)).spec.template.spec.files,
    ).toBeUndefined();
    await expect.poll(() => controlPlaneRules(kubectl), PATIENT).toEqual(['Deny 22', 'Allow 6443']);
    const [file] = (await kubectl.json('get', 'kubeadmcontrolplane', `${NAME}-control-plane`)).spec.kubeadmConfigSpec
      .files;
    const { name, key } = file.contentFrom.secret;
    const settings = async () => JSON.parse(atob((await kubectl.json('get', 'secret', name)).data[key]));
    await expect.poll(settings, PATIENT).toMatchObject({ aadClientId: CLIENT, aadClientSecret: SECRET });
  });
  expectCallsFromBoth(proxy);

  // A colleague finds the group as the provider asked for it.
  const group = JSON.parse(proxy.requests.find(({ method }) => method === 'PUT')!.body);
  await using later = await startRecordingProxy((request) =>
    request.url.pathname.endsWith(`/resourceGroups/${NAME}`) ? { body: group } : azure(request),
  );
  await using colleague = homeBehind(later, { ...ACCOUNT, AZURE_CLIENT_SECRET: SECRET, AZURE_LOCATION: 'westeurope' });
  const { result } = await colleague.run('--json', 'cluster', 'create', NAME, '--platform', 'azure', '--yes');
  expect([result.error.message, colleague.clusterNames()]).toEqual([
    expect.stringContaining('another cluster named'),
    [],
  ]);

  delete home.env.AZURE_CLIENT_SECRET;
  await expectDeleted(home);
  expect(hostsOf(proxy)).toEqual(['login.microsoftonline.com', 'management.azure.com']);
});

test('with a certificate and its password, in Azure Government, both controllers call that cloud', async () => {
  await using proxy = await startRecordingProxy(azure);
  const { CLUSTER_IDENTITY_TYPE: _inferred, ...account } = withCertificate(LOCKED, PASSWORD);
  await using home = homeBehind(proxy, {
    ...account,
    AZURE_ENVIRONMENT: 'AzureUSGovernmentCloud',
    AZURE_LOCATION: 'usgovvirginia',
    AZURE_SSH_PUBLIC_KEY_B64: 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl',
  });
  const secrets = [PASSWORD, KEY.split('\n')[12]];
  await createUntilRefused(
    { home, platform: 'azure', machineKind: 'AzureMachine', secrets, refusal: REFUSAL },
    async ({ kubectl }) => {
      const settings = async () =>
        atob(
          (await kubectl.json('get', 'secret', `${NAME}-control-plane-azure-json`)).data['control-plane-azure.json'],
        );
      await expect.poll(settings, PATIENT).toContain('"useManagedIdentityExtension": true');
      expect(await settings()).not.toContain('PRIVATE KEY');
      await expect.poll(() => controlPlaneRules(kubectl), PATIENT).toEqual(['Allow 22', 'Allow 6443']);
    },
  );
  expectCallsFromBoth(proxy);
  expect(hostsOf(proxy)).toEqual(['login.microsoftonline.us', 'management.usgovcloudapi.net']);
  await expectDeleted(home);
});

test('with the az login both controllers call Azure, and a move is refused until it has a service principal', async () => {
  await using proxy = await startRecordingProxy(azure);
  await using home = homeBehind(proxy, { AZURE_LOCATION: 'westeurope' });
  Object.assign(home.env, azLogin(home));
  await createUntilRefused(
    { home, platform: 'azure', machineKind: 'AzureMachine', secrets: [TOKEN], refusal: REFUSAL },
    () => {},
  );
  expectCallsFromBoth(proxy);
  expect(hostsOf(proxy)).toEqual(['management.azure.com']);
  expect((await home.run('cluster', 'move', NAME, '--to-self', '--yes')).stderr).toContain('stays on this computer');

  home.env.AZURE_CLIENT_SECRET = SECRET;
  await home.ok(
    'cluster',
    'credentials',
    NAME,
    '--set',
    'CLUSTER_IDENTITY_TYPE=ServicePrincipal',
    '--set',
    `AZURE_CLIENT_ID=${CLIENT}`,
  );
  await expectDeleted(home);
  expect(hostsOf(proxy)).toContain('login.microsoftonline.com');
});

const isMachine = ({ method, url }: Recorded) => method === 'PUT' && /\/virtualMachines\/[^/]+$/.test(url.pathname);

/** Lets the provider make all but a virtual machine, and deletes the cluster after `inspect`. */
async function createUntilMachine(
  home: TestHome,
  proxy: RecordingProxy,
  args: string[],
  inspect: (kubectl: Kubectl) => Promise<void>,
) {
  const run = home.start('--json', 'cluster', 'create', ...args, '--secrets', 'file');
  await run.until(({ type, trouble }) => type === 'trouble' && trouble?.message.includes(REFUSAL));
  expect(proxy.requests.some(isMachine)).toBe(true);
  await inspect(home.kubectl(home.inCluster(NAME, 'system', 'tmp', 'kubeconfig')));
  expect((await run.signal('SIGINT')).code).toBe(130);
  await expectDeleted(home);
}

test('a file with every key is accepted, and the API server admits only its ranges and the cluster’s own addresses', async () => {
  const image = '/resourceGroups/images/providers/Microsoft.Compute/images/node-v1.34.3';
  const { respond, held } = azureApi({
    refuses: isMachine,
    sizes: [size('Standard_D2s_v5'), size('Standard_E8s_v5', { cpus: 8 })],
    resources: { [image]: { location: 'westeurope' } },
  });
  await using proxy = await startRecordingProxy(respond);
  await using home = homeBehind(proxy, { ...ACCOUNT, AZURE_CLIENT_SECRET: SECRET });
  const AZURE_IMAGE_ID = `/subscriptions/${SUBSCRIPTION}${image}`;
  const tags = { 'cost centre': 'it’s: #1' };
  const file = await everyKeyFile(home, 'azure', {
    name: NAME,
    tags,
    apiAllowedRanges: ['198.51.100.0/24', '198.51.100.7/32'],
    pools: [
      { name: 'web', size: 1, zones: ['1'], labels: { tier: 'web' }, taints: ['dedicated=web:NoSchedule'] },
      {
        name: 'batch',
        size: 2,
        machineType: 'Standard_E8s_v5',
        diskGiB: 64,
        zones: ['2', '3'],
        spot: true,
        variables: { AZURE_IMAGE_ID },
      },
    ],
    variables: { AZURE_LOCATION: 'westeurope', AZURE_VNET_CIDR: '10.40.0.0/20', AZURE_CONTROL_PLANE_ZONES: '2' },
  });
  const inGroup = (path: string) => held.get(`/resourcegroups/${NAME}/providers/microsoft.network/${path}`);
  await createUntilMachine(home, proxy, ['-f', file], async (kubectl) => {
    const admitted = () =>
      inGroup(`networksecuritygroups/${NAME}-controlplane-nsg`)
        .properties.securityRules.filter(({ properties }: any) => properties.access === 'Allow')
        .map(({ properties }: any) => properties.sourceAddressPrefix)
        .toSorted();
    const own: string[] = [`pip-${NAME}-apiserver`, `pip-${NAME}-node-natgw-1`].map(
      (name) => inGroup(`publicipaddresses/${name}`).properties.ipAddress,
    );
    await expect.poll(admitted, PATIENT).toEqual(['198.51.100.0/24', '198.51.100.7/32', ...own.toSorted()]);
    expect(inGroup(`virtualnetworks/${NAME}-vnet`)).toMatchObject({
      tags,
      properties: { addressSpace: { addressPrefixes: ['10.40.0.0/20'] } },
    });
    expect(JSON.parse(proxy.requests.find(isMachine)!.body)).toMatchObject({
      tags,
      zones: ['2'],
      identity: { type: 'SystemAssigned' },
    });
    const { spec } = await kubectl.json('get', 'azuremachinetemplate', `${NAME}-batch-z2`);
    expect(spec.template.spec).toMatchObject({
      vmSize: 'Standard_E8s_v5',
      osDisk: { diskSizeGB: 64 },
      image: { id: AZURE_IMAGE_ID },
      spotVMOptions: { evictionPolicy: 'Delete' },
    });
  });
  expect([...held.keys()]).toEqual([image.toLowerCase()]);
});

test('a network in another resource group is joined, and neither changed nor deleted', async () => {
  const { resources, variables } = existingNetwork();
  const { respond, held } = azureApi({ refuses: isMachine, resources });
  const before = [...held.keys()];
  await using proxy = await startRecordingProxy(respond);
  await using home = homeBehind(proxy, {
    ...ACCOUNT,
    ...variables,
    AZURE_CLIENT_SECRET: SECRET,
    AZURE_LOCATION: 'westeurope',
  });
  await createUntilMachine(home, proxy, [NAME, '--platform', 'azure'], async () => {
    const made = [...held.keys()];
    expect(made.filter((path) => path.includes('natgateways'))).toEqual([]);
    const card = held.get(made.find((path) => path.includes('networkinterfaces'))!);
    expect(card.properties.ipConfigurations[0].properties.subnet.id).toMatch(/\/nets\/.*\/ours\/subnets\/all$/);
  });
  expect(proxy.requests.filter(({ method, url }) => method !== 'GET' && /\/nets(\/|$)/.test(url.pathname))).toEqual([]);
  expect([...held.keys()]).toEqual(before);
});
