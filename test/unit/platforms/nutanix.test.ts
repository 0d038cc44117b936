import { expect, test } from 'vitest';
import { withImageVersion } from '../../../electron/engine/answers/version.ts';
import { findAccounts, listChoices, testConnection } from '../../../electron/engine/answers/account.ts';
import { platformChecks } from '../../../electron/engine/answers/checks.ts';
import { base64, textIn } from '../../../shared/node/kube/objects.ts';
import { nutanix } from '../../../electron/engine/platforms/nutanix/index.ts';
import { deliveredBy } from '../../support/clouds/delivered.ts';
import { startRecordingProxy } from '../../support/recording-proxy.ts';

const NEVER = new AbortController().signal;
const ODD = `it's: #1 a$b$&c "\\`;
const PEM = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----';
const REQUIRED = {
  NUTANIX_ENDPOINT: 'prism.test',
  NUTANIX_USER: 'ada',
  NUTANIX_PASSWORD: ODD,
  NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: '0123',
  NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME: 'kube',
  NUTANIX_SUBNET_NAME: "it's: #2",
  CONTROL_PLANE_ENDPOINT_IP: '10.0.0.50',
};

const answersWith = (changes = {}) => ({
  ...nutanix.info.defaults,
  name: 'demo',
  variables: { ...REQUIRED, ...changes },
});

test('the account in NUTANIX_* is offered', async () => {
  expect(await findAccounts('nutanix', {})).toEqual([]);
  expect(await findAccounts('nutanix', { NUTANIX_ENDPOINT: 'prism.test', NUTANIX_USERNAME: 'ada' })).toMatchObject([
    { label: 'ada on prism.test', variables: { NUTANIX_ENDPOINT: 'prism.test', NUTANIX_USER: 'ada' } },
  ]);
});

test('each bad answer is refused at its own field', () => {
  expect(nutanix.problems(answersWith({ NUTANIX_MACHINE_MEMORY_SIZE: '2048Mi' }))).toEqual([]);
  const bad = {
    NUTANIX_ENDPOINT: 'https://prism.test:9440',
    NUTANIX_PORT: 'https',
    NUTANIX_ADDITIONAL_TRUST_BUNDLE: '/etc/ca.pem',
    NUTANIX_MACHINE_VCPU_SOCKET: '1',
    NUTANIX_MACHINE_MEMORY_SIZE: '8',
    NUTANIX_SYSTEMDISK_SIZE: '10Gi',
    NUTANIX_SSH_AUTHORIZED_KEY: '~/.ssh/id_rsa.pub',
  };
  for (const [variable, value] of Object.entries(bad))
    expect(nutanix.problems(answersWith({ [variable]: value }))).toMatchObject([{ field: `variables.${variable}` }]);
});

test('a category that the provider could not look up is refused', () => {
  const found = nutanix.problems({ ...answersWith(), tags: { team: 'shop', empty: '', owner: "o'neil" } });
  expect(found.map(({ field }) => field)).toEqual(['tags.empty', 'tags.owner']);
});

test('the checks look up what each pool names, the categories and the image’s version', async () => {
  const held: Record<string, string[]> = {
    clusters: ['0123', 'east'],
    images: ['kube-v1.35.0'],
    subnets: ["it's: #2"],
  };
  await using prism = await startRecordingProxy(({ url }) => {
    const isCategory = url.searchParams.get('$filter') === "key eq 'team' and value eq 'shop'";
    const names = isCategory ? [''] : (held[url.pathname.split('/').at(-1)!] ?? []);
    return { body: { metadata: {}, data: names.map((name) => ({ name })) } };
  });
  const { hostname, port } = new URL(prism.origin);
  const answers = {
    ...answersWith({
      NUTANIX_ENDPOINT: hostname,
      NUTANIX_PORT: port,
      NUTANIX_ADDITIONAL_TRUST_BUNDLE: prism.ca,
      NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME: 'kube-v1.35.0',
    }),
    kubernetesVersion: 'v1.35.0',
    tags: { team: 'shop' },
  };
  const faultsWith = async (more: object) =>
    (await platformChecks({ ...answers, ...more }))
      .filter(({ id, status }) => id !== 'manager' && status !== 'pass')
      .map(({ status, field }) => `${status} ${field}`);
  const pool = (variables: object) => ({ pools: [{ name: 'web', size: 2, variables }] });

  expect(await faultsWith(pool({ NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: 'east' }))).toEqual([]);
  const wrong = pool({ NUTANIX_PRISM_ELEMENT_CLUSTER_NAME: 'west', NUTANIX_SUBNET_NAME: 'lab' });
  expect(await faultsWith({ ...wrong, kubernetesVersion: 'v1.34.3', tags: { team: 'bank' } })).toEqual([
    'block pools.0.variables.NUTANIX_PRISM_ELEMENT_CLUSTER_NAME',
    'block variables.NUTANIX_MACHINE_TEMPLATE_IMAGE_NAME',
    'block pools.0.variables.NUTANIX_SUBNET_NAME',
    'block tags.team',
  ]);
  expect((await withImageVersion(answers)).answers.kubernetesVersion).toBe('v1.35.0');
});

test.each([undefined, PEM, base64(PEM)])(
  'the cloud controller manager gets the account, with the authority %#',
  async (bundle) => {
    const answers = answersWith({ NUTANIX_ADDITIONAL_TRUST_BUNDLE: bundle });
    const manifests: any[] = await nutanix.manifests(answers);
    const delivered = await deliveredBy(nutanix, answers);
    const { kubeadmConfigSpec } = manifests.find(({ kind }) => kind === 'KubeadmControlPlane').spec;
    expect(JSON.stringify([kubeadmConfigSpec, delivered])).not.toMatch(/\$\{[A-Z]/);
    expect(kubeadmConfigSpec.files[0].content).toContain('10.0.0.50');
    expect(
      JSON.parse(textIn(delivered.named('Secret', 'nutanix-creds'), 'credentials')!)[0].data.prismCentral.password,
    ).toBe(ODD);
    expect(JSON.parse(delivered.named('ConfigMap', 'nutanix-config').data['nutanix_config.json'])).toMatchObject({
      prismCentral: { address: 'prism.test', port: 9440, insecure: false },
      enableCustomLabeling: false,
      ignoredNodeIPs: ['10.0.0.50'],
    });
    expect(delivered.named('ConfigMap', 'nutanix-ccm-pc-trusted-ca-bundle').binaryData['ca.crt']).toBe(
      bundle ? base64(PEM) : '',
    );
    expect(delivered.named('Deployment', 'nutanix-cloud-controller-manager')).toBeDefined();
    expect(delivered.named('DaemonSet', 'calico-node')).toBeDefined();
  },
);

test('Test connection makes one call, and a list is read page by page', async () => {
  const clusters = Array.from({ length: 101 }, (_, index) => ({
    name: `pe-${index}`,
    config: { clusterFunction: [index ? 'AOS' : 'PRISM_CENTRAL'] },
  }));
  await using prism = await startRecordingProxy(({ url, headers }) => {
    if (headers.authorization !== `Basic ${base64(`ada:${ODD}`)}`)
      return { status: 401, body: { message: 'Authentication required.' } };
    const [page, limit] = ['$page', '$limit'].map((name) => Number(url.searchParams.get(name)));
    return { body: { metadata: {}, data: clusters.slice(page * limit, (page + 1) * limit) } };
  });
  const { hostname, port } = new URL(prism.origin);
  const at = (changes = {}) =>
    answersWith({
      NUTANIX_ENDPOINT: hostname,
      NUTANIX_PORT: port,
      NUTANIX_ADDITIONAL_TRUST_BUNDLE: prism.ca,
      ...changes,
    });
  const noAuthority = { NUTANIX_ADDITIONAL_TRUST_BUNDLE: '' };
  await expect(testConnection(at(noAuthority), NEVER)).rejects.toMatchObject({ code: 'certificate-untrusted' });
  expect(await testConnection(at(), NEVER)).toMatchObject({ status: 'connected' });
  expect(prism.requests).toHaveLength(1);
  await expect(testConnection(at({ NUTANIX_PASSWORD: 'wrong' }), NEVER)).rejects.toThrow('Authentication required.');
  expect(await platformChecks(at({ ...noAuthority, NUTANIX_INSECURE: 'true' }))).toContainEqual(
    expect.objectContaining({ id: 'certificate', status: 'warn' }),
  );

  const names = (await listChoices('NUTANIX_PRISM_ELEMENT_CLUSTER_NAME', at(), NEVER)).map(({ value }) => value);
  expect(names).toEqual(
    clusters
      .slice(1)
      .map(({ name }) => name)
      .toSorted(),
  );
});
