import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { textIn } from '../../../shared/node/kube/objects.ts';
import { gcfgQuoted } from '../../../electron/engine/platforms/cloud/gcfg.ts';
import { discover, findAccounts } from '../../../electron/engine/platforms/vsphere/environment.ts';
import { vsphere } from '../../../electron/engine/platforms/vsphere/index.ts';
import { parseServer, parseThumbprint } from '../../../electron/engine/platforms/vsphere/server.ts';
import { deliveredBy } from '../../support/clouds/delivered.ts';

const SEEDED = { seed: 5, numRuns: 200 };
const THUMBPRINT = Array(32).fill('AB').join(':');
const ODD = `it's: #1 a$b$&c "\\;`;
const REQUIRED = {
  VSPHERE_SERVER: 'vcenter.example.test:8443',
  VSPHERE_USERNAME: 'LAB\\ada',
  VSPHERE_PASSWORD: ODD,
  VSPHERE_TLS_THUMBPRINT: THUMBPRINT,
  VSPHERE_DATACENTER: '0123',
  VSPHERE_TEMPLATE: 'yes',
  VSPHERE_NETWORK: "it's: #2",
  CONTROL_PLANE_ENDPOINT_IP: '10.0.0.50',
};

const answersWith = (changes = {}) => ({
  ...vsphere.info.defaults,
  name: 'demo',
  variables: { ...REQUIRED, ...changes },
});

test('a server is a host, however it was pasted, and never holds a password', async () => {
  const hosts = ['vc', 'https://VC/sdk', 'https://vc/ui/', 'vc:443', 'vc:8443', 'fd00::1'].map(
    (one) => parseServer(one)?.host,
  );
  expect(hosts).toEqual(['vc', 'vc', 'vc', 'vc', 'vc:8443', '[fd00::1]']);
  expect(['', 'http://vc', 'ada:pw@vc', 'vc/other', 'v c', 'vc:99999', 'vc?a', 'a$b'].filter(parseServer)).toEqual([]);
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.string(), fc.webUrl({ authoritySettings: { withUserInfo: true } })), async (text) => {
      expect(parseServer(text)?.href ?? 'https://none/sdk').toMatch(/^https:\/\/[^@/]+\/sdk$/);
    }),
    SEEDED,
  );
});

test('a thumbprint is brought to the provider’s spelling', () => {
  expect(['ab'.repeat(32), THUMBPRINT.replaceAll(':', ' ')].map(parseThumbprint)).toEqual([THUMBPRINT, THUMBPRINT]);
  expect(['', 'AB:CD', 'XY'.repeat(20)].filter(parseThumbprint)).toEqual([]);
});

test('GOVC_URL gives up its user and password, which stay out of the server and the label', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ minLength: 1 }), async (password) => {
      const GOVC_URL = `https://ada@vsphere.local:${encodeURIComponent(password)}@vc.test/sdk`;
      const variables = {
        VSPHERE_SERVER: 'vc.test',
        VSPHERE_USERNAME: 'ada@vsphere.local',
        VSPHERE_PASSWORD: password,
      };
      expect(findAccounts({ GOVC_URL })).toEqual([
        { label: 'ada@vsphere.local on vc.test', source: 'the environment (GOVC_*)', variables },
      ]);
    }),
    SEEDED,
  );
});

test('govc’s password goes to no other server or user', () => {
  const env = { GOVC_URL: 'vc.test', GOVC_USERNAME: 'ada', GOVC_PASSWORD: 'pw', GOVC_DATASTORE: 'ds' };
  expect(discover({ VSPHERE_SERVER: 'https://vc.test' }, env)).toMatchObject({
    VSPHERE_PASSWORD: 'pw',
    VSPHERE_DATASTORE: 'ds',
  });
  expect(discover({ VSPHERE_SERVER: 'other.test' }, env)).toEqual({});
  expect(discover({ VSPHERE_USERNAME: 'bob' }, env)).not.toHaveProperty('VSPHERE_PASSWORD');
});

test('each bad answer is refused at its own field', () => {
  expect(vsphere.problems(answersWith())).toEqual([]);
  const bad = {
    VSPHERE_SERVER: 'http://vc',
    VSPHERE_TLS_THUMBPRINT: 'none',
    VSPHERE_NUM_CPUS: '1',
    VSPHERE_MEM_MIB: '4097',
    VSPHERE_DISK_GIB: '25G',
    VSPHERE_TAG_IDS: 'shop',
    VSPHERE_SSH_AUTHORIZED_KEY: 'ssh-ed25519 AAAA {{ name }}',
    CPI_IMAGE_K8S_VERSION: 'latest',
    CONTROL_PLANE_ENDPOINT_IP: '10.0.0.256',
    CONTROL_PLANE_ENDPOINT_PORT: '65536',
    VIP_NETWORK_INTERFACE: 'eth 0',
  };
  for (const [variable, value] of Object.entries(bad))
    expect(vsphere.problems(answersWith({ [variable]: value }))).toMatchObject([{ field: `variables.${variable}` }]);
});

test('the default template keeps odd text exact, and leaves out what was not answered', async () => {
  const manifests: any[] = await vsphere.manifests(answersWith());
  const machine = manifests.find(({ kind }) => kind === 'VSphereMachineTemplate').spec.template.spec;
  expect(machine).toMatchObject({
    datacenter: '0123',
    template: 'yes',
    network: { devices: [{ networkName: "it's: #2" }] },
  });
  for (const field of ['storagePolicyName', 'datastore', 'folder', 'resourcePool'])
    expect(machine).not.toHaveProperty(field);
  expect(manifests.find(({ kind }) => kind === 'VSphereCluster').spec.thumbprint).toBe(THUMBPRINT);
  const config = manifests.find(({ kind }) => kind === 'KubeadmControlPlane').spec.kubeadmConfigSpec;
  expect(config).not.toHaveProperty('users');
  expect(parse(config.files[0].content).spec.containers[0].env).toContainEqual({ name: 'address', value: '10.0.0.50' });

  const delivered = await deliveredBy(vsphere, answersWith());
  expect(JSON.stringify([config, delivered])).not.toMatch(/\$\{[A-Z]/);
  expect(delivered.named('DaemonSet', 'calico-node')).toBeDefined();
  expect(delivered.named('DaemonSet', 'vsphere-cpi').spec.template.spec.containers[0].image).toMatch(/:v1\.36\.0$/);
  expect(textIn(delivered.named('Secret', 'cloud-provider-vsphere-credentials'), 'vcenter.example.test.password')).toBe(
    ODD,
  );
  expect(parse(delivered.named('ConfigMap', 'cloud-config').data['vsphere.conf'])).toMatchObject({
    global: { port: 8443, thumbprint: THUMBPRINT },
    vcenter: { 'vcenter.example.test': { datacenters: ['0123'] } },
  });
  const storage = textIn(delivered.named('Secret', 'vsphere-config-secret'), 'csi-vsphere.conf');
  expect(storage).toContain(String.raw`user = "LAB\\ada"`);
  expect(storage).toContain(String.raw`password = "it's: #1 a$b$&c \"\\;"`);
});

test('a disk size that was chosen makes full clones, which alone can have it', async () => {
  const clonesOf = async (changes: object, more = {}) =>
    ((await vsphere.manifests({ ...answersWith(changes), ...more })) as any[])
      .filter(({ kind }) => kind === 'VSphereMachineTemplate')
      .map(({ spec }) => `${spec.template.spec.cloneMode} ${spec.template.spec.diskGiB}`);
  expect(await clonesOf({ VSPHERE_DISK_GIB: '80' })).toEqual(['fullClone 80', 'fullClone 80']);
  const pools = [
    { name: 'web', size: 1 },
    { name: 'db', size: 1, diskGiB: 25 },
  ];
  expect(await clonesOf({}, { pools })).toEqual(['linkedClone 25', 'linkedClone 25', 'fullClone 25']);
});

test('there is no template without a thumbprint', async () => {
  await expect(vsphere.manifests(answersWith({ VSPHERE_TLS_THUMBPRINT: '' }))).rejects.toMatchObject({
    code: 'thumbprint-needed',
  });
});

test('quoting for an ini file reads back as the same text', async () => {
  // For text without other control characters, gcfg's escapes are JSON's.
  const text = fc.string({ unit: fc.constantFrom(...'a"\\\n\t;#= é[]'.split('')) });
  await fc.assert(
    fc.asyncProperty(text, async (value) => void expect(JSON.parse(gcfgQuoted(value))).toBe(value)),
    SEEDED,
  );
});
