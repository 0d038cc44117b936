import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { draftOf } from '../../../electron/cli/cluster/given-answers.ts';
import { parseDraft, renderAnswers } from '../../../electron/engine/answers/answers-file.ts';
import { clusterKeysIn } from '../../../electron/engine/answers/lists.ts';
import { answersFileOf, previewAnswers } from '../../../electron/engine/answers/preview.ts';
import { resolveDraft } from '../../../electron/engine/answers/resolve.ts';
import { copyNodeFiles, withCopies } from '../../../electron/engine/clusters/secrets/inputs.ts';
import { ClusterRecord } from '../../../electron/engine/clusters/store.ts';
import { sshManifests } from '../../../electron/engine/platforms/ssh/manifests.ts';
import { createCa } from '../../../electron/engine/system/certificates.ts';
import { answers as answersSchema } from '../../../shared/common/inputs.ts';

const folder = mkdtempSync(join(tmpdir(), 'slipway-production-'));
afterAll(() => rmSync(folder, { recursive: true }));
const ca = await createCa('corporate');
const certificate = ca.cert.trim();
writeFileSync(join(folder, 'ca.pem'), `${ca.key}\n${ca.cert}\n`);
writeFileSync(join(folder, 'many.pem'), `${ca.cert}\n`.repeat(11));
writeFileSync(join(folder, 'audit.yaml'), 'rules: [] # {{ not a template }}\n');
writeFileSync(join(folder, 'large.yaml'), 'x'.repeat(8000));

const parse = async (text: string) => resolveDraft(parseDraft(text, join(folder, 'a.yaml')), {});
const read = (text: string) => parse(`name: demo\nplatform: ssh\nhosts: [a, b]\n${text}`);
const named = (list: any[]) => Object.fromEntries(list.map(({ name, value }) => [name, value]));
async function configsOf(answers) {
  const objects: any[] = await sshManifests(answers);
  const specOf = (wanted: string) => objects.find(({ kind }) => kind === wanted).spec;
  return [specOf('KubeadmControlPlane').kubeadmConfigSpec, specOf('KubeadmConfigTemplate').template.spec];
}

const EVERY_KEY = `pools: [{ name: web, labels: { tier: web } }]
kubernetes:
  featureGates: { ImageVolume: true, Other: false }
  apiServerArgs:
    oidc-username-prefix: $(user)
    oidc-ca-file: ca.pem
    audit-policy-file: ./audit.yaml
    enable-admission-plugins: AlwaysPullImages
  schedulerArgs: { feature-gates: Other=true }
  kubeletArgs: { max-pods: 0200, node-labels: rack=r1 }
proxy: { https: 'http://proxy.example.test:3128', noProxy: [.example.test] }
authorities: [ca.pem]
registries:
  docker.io: { mirror: https://harbor.example.test/v2/hub/ }
  registry.example.test:5000: http://10.0.0.9:5000
patches:
  - kind: KubeadmControlPlane
    patch:
      spec:
        kubeadmConfigSpec:
          verbosity: 5
          preKubeadmCommands: ['echo {{ ds.meta_data.local_hostname }}']
          files: [{ path: /etc/motd, permissions: 0644, content: '1' }]
          clusterConfiguration: { apiServer: { certSANs: null } }
`;

describe('a file with every key for the nodes', async () => {
  const answers = await read(EVERY_KEY);
  const [controlPlane, workers] = await configsOf(answers);
  const fileAt = (config, path: string) => config.files.find((one) => one.path === path);

  test('is the same after it is saved, recorded or sent to the window', async () => {
    expect(await parse((await previewAnswers(answers)).answersFile)).toEqual(answers);
    expect(ClusterRecord.shape.answers.parse(answers)).toEqual(answers);
    expect(answersSchema.parse(answers)).toEqual(answers);
  });

  test('adds its arguments and gates to those that the cluster needs', () => {
    const { apiServer, controllerManager, scheduler } = controlPlane.clusterConfiguration;
    const gates = 'ImageVolume=true,Other=false';
    expect(named(apiServer.extraArgs)).toEqual({
      'feature-gates': gates,
      'oidc-username-prefix': '$$(user)',
      'oidc-ca-file': '/etc/kubernetes/pki/slipway/oidc-ca-file',
      'audit-policy-file': '/etc/kubernetes/pki/slipway/audit-policy-file',
      'enable-admission-plugins': 'NodeRestriction,AlwaysPullImages',
    });
    expect(named(controllerManager.extraArgs)).toEqual({ 'feature-gates': gates });
    expect(named(scheduler.extraArgs)).toEqual({ 'feature-gates': 'ImageVolume=true,Other=true' });
    expect(named(workers.joinConfiguration.nodeRegistration.kubeletExtraArgs)).toMatchObject({
      'node-ip': '{{ ds.meta_data.local_ipv4 }}',
      'node-labels': 'tier=web,rack=r1',
      'feature-gates': gates,
      'max-pods': '0200',
    });
  });

  test('sends certificates without their key, and a file’s text past cloud-init’s templating', () => {
    const decoded = (name: string) => atob(fileAt(controlPlane, `/etc/kubernetes/pki/slipway/${name}`).content);
    expect(decoded('oidc-ca-file').trim()).toBe(certificate);
    expect(decoded('audit-policy-file')).toBe('rules: [] # {{ not a template }}\n');
    expect(fileAt(workers, '/etc/ssl/certs/slipway-authority-1').content.trim()).toBe(certificate);
    expect(JSON.stringify(workers)).not.toContain('oidc');
  });

  test('keeps the cluster’s own addresses off the proxy', () => {
    const { HTTPS_PROXY, NO_PROXY, ...rest } = named(controlPlane.clusterConfiguration.apiServer.extraEnvs);
    expect([HTTPS_PROXY, rest]).toEqual(['http://proxy.example.test:3128', {}]);
    expect(NO_PROXY.split(',')).toEqual(expect.arrayContaining(['10.96.0.0/12', '.svc', '.example.test']));
    for (const unit of ['containerd', 'kubelet'])
      expect(fileAt(workers, `/etc/systemd/system/${unit}.service.d/slipway-proxy.conf`).content).toContain(NO_PROXY);
  });

  test('takes a mirror’s path as it is only if that has the API’s version', () => {
    const hosts = (registry: string) => fileAt(workers, `/etc/containerd/certs.d/${registry}/hosts.toml`).content;
    expect(hosts('docker.io')).toMatch(/^\[host."https:\/\/harbor.example.test\/v2\/hub"\][^]*override_path = true/);
    expect(hosts('registry.example.test:5000')).not.toContain('override_path');
  });

  test('patches by merging, and keeps the files and commands that the nodes need', () => {
    expect(controlPlane.verbosity).toBe(5);
    expect(controlPlane.clusterConfiguration.apiServer).not.toHaveProperty('certSANs');
    expect(controlPlane.files).toEqual([
      ...workers.files,
      expect.anything(),
      expect.anything(),
      { path: '/etc/motd', permissions: '0644', content: '1' },
    ]);
    expect(controlPlane.preKubeadmCommands).toEqual([
      ...workers.preKubeadmCommands,
      'echo {{ ds.meta_data.local_hostname }}',
    ]);
  });

  test('makes the same objects from its copies, once the files have gone', async () => {
    const inputs = join(folder, 'inputs');
    await copyNodeFiles(inputs, answers);
    const gone = JSON.parse(JSON.stringify(answers).replaceAll(folder, '/gone'));
    expect(await configsOf(await withCopies(inputs, gone))).toEqual([controlPlane, workers]);
  });
});

const patching = (kind: string, patch: string) => `patches: [{ kind: ${kind}, patch: ${patch} }]`;

test.each([
  ['tags: { a: b }', 'a.yaml:4:1: The ssh platform takes no "tags".'],
  ['apiAllowedRanges: [10.0.0.0/8]', 'The ssh platform takes no "apiAllowedRanges".'],
  ['zones: [a]', 'The ssh platform takes no "zones".'],
  ['pools: [{ name: web, spot: true }]', 'a.yaml:4:22: On the ssh platform, a pool has no "spot".'],
  ['pools: [{ name: web, machineType: big }]', 'a pool has no "machineType"'],
  ['pools: [web, web-z2]', 'web-z2 would be confused with web'],
  ['kubernetes: { apiserverArgs: {} }', 'Did you mean "apiServerArgs"?'],
  ['kubernetes: 1.34', '"kubernetes" must be a set of "key: value" lines.'],
  ['kubernetes: { featureGates: { A: yes } }', '"kubernetes.featureGates.A" is true or false.'],
  ['kubernetes: { featureGates: { "A=true,B": true } }', 'is not a feature gate'],
  ['kubernetes: { apiServerArgs: { --v: 2 } }', 'without the hyphens in front'],
  ['kubernetes: { apiServerArgs: { secure-port: 443 } }', 'Slipway sets secure-port itself.'],
  ['kubernetes: { apiServerArgs: { authorization-mode: Webhook } }', 'needs Node and RBAC'],
  ['kubernetes: { apiServerArgs: { a: "{{ 7 * 7 }}" } }', 'as a template'],
  ['kubernetes: { apiServerArgs: { a: "x\\ny" } }', 'one line of text'],
  ['kubernetes: { kubeletArgs: { a: "x --y" } }', 'holds no space'],
  ['kubernetes: { apiServerArgs: { oidc-ca-file: audit.yaml } }', 'it holds no certificate'],
  ['kubernetes: { apiServerArgs: { audit-policy-file: large.yaml } }', 'over 7 KiB'],
  ['authorities: [nowhere.pem]', 'a.yaml:4:15: There is no file'],
  ['authorities: [many.pem]', 'at most 10 certificates, not 11'],
  ['proxy: { noProxy: [a] }', 'A proxy needs its address'],
  ['proxy: { http: "proxy:3128" }', 'Give an address such as http://'],
  ['proxy: { http: "http://p", noProxy: ["a,b"] }', 'Give one host, domain or IPv4 range'],
  ['registries: { ../x: https://m }', 'Name a registry as'],
  ['registries: { docker.io: }', 'Give an address such as https://mirror'],
  [patching('KubeadmControlplane', '{ spec: { a: 1 } }'), 'Did you mean "KubeadmControlPlane"?'],
  ['patches: [{ kind: Cluster, name: other, patch: { spec: { a: 1 } } }]', 'no Cluster named "other". It has: demo.'],
  [patching('Cluster', '[]'), '"patches.0.patch" must be a set of'],
  [patching('Cluster', '{}'), 'with the fields to change'],
  [patching('Secret', '{ data: { a: b } }'), 'A Secret cannot be patched'],
  [patching('MachineDeployment', '{ spec: { replicas: 9 } }'), 'Slipway sets spec.replicas itself'],
  [patching('KubeadmConfigTemplate', '{ spec: { template: { spec: { ntp: { enabled: true } } } } }'), 'take no "ntp"'],
  [patching('KubeadmControlPlane', '{ spec: { a: "${#list}" } }'), 'encoding: base64'],
])('refuses %s', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('a local cluster refuses the keys by name', async () => {
  await expect(parse('name: demo\nproxy: { http: "http://p" }')).rejects.toThrow('local platform takes no "proxy"');
});

test('a password in an address is refused, not repeated, and left out of unfinished answers', async () => {
  const keys = {
    proxy: { http: 'me:hunter2@proxy', https: 'http://me:hunter2@proxy' },
    registries: { 'docker.io': { mirror: 'https://me:hunter2@mirror' } },
    kubernetes: { apiServerArgs: { a: 'https://me:hunter2@idp' } },
    patches: [{ kind: 'Cluster', patch: { spec: { a: 'https://me:hunter2@idp' } } }],
  };
  const base = await read('');
  const error = await parse(JSON.stringify({ ...base, ...keys })).catch((thrown) => thrown);
  expect(error.problems.filter(({ message }) => message.includes('password'))).toHaveLength(5);
  expect(error.message + (await answersFileOf({ ...base, ...keys }))).not.toContain('hunter2');
});

test('any patch and any text survive the answers file', async () => {
  const base = { version: 1, name: 'a', platform: 'ssh', kubernetesVersion: '', controlPlanes: 1, workers: 0 } as const;
  const text = fc.oneof(fc.string(), fc.constantFrom('0644', '1', 'true', 'null', '~', 'no', '1.30'));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, text, fc.integer(), fc.boolean(), fc.constant(null), fc.array(tie('value'))),
  }));
  const survives = fc.property(fc.dictionary(text, value), fc.dictionary(text, text), (patch, tags) => {
    const written = renderAnswers({ ...base, variables: {}, tags, patches: [{ kind: 'Cluster', patch }] });
    const again = clusterKeysIn(parseDraft(written, 'a.yaml'));
    expect([again.patches![0].patch, again.tags]).toEqual([patch, tags]);
  });
  await fc.assert(survives, { seed: 15, numRuns: 100 });
});

test('flags add to a file’s maps, pools and patches, and take the place of its lists', async () => {
  writeFileSync(join(folder, 'flags.yaml'), `platform: ssh\nhosts: [a, b]\n${EVERY_KEY}`);
  const draft = await draftOf('demo', {
    file: join(folder, 'flags.yaml'),
    pool: ['web,label=disk=ssd,taint=a=b:NoSchedule', 'spare,size=0'],
    featureGate: ['Other=true'],
    nodeProxy: 'http://other:8080',
    nodeNoProxy: ['a.test'],
    registryMirror: ['quay.io=https://quay.test'],
    patch: ['Cluster/demo={"metadata":{"labels":{"a":"b"}}}'],
  });
  const { pools, kubernetes, proxy, registries, patches } = await resolveDraft(draft, {});
  expect(pools).toEqual([
    { name: 'web', size: 1, labels: { tier: 'web', disk: 'ssd' }, taints: ['a=b:NoSchedule'] },
    { name: 'spare', size: 0 },
  ]);
  expect(kubernetes!.featureGates).toEqual({ ImageVolume: true, Other: true });
  expect(proxy).toEqual({ http: 'http://other:8080', https: 'http://other:8080', noProxy: ['a.test'] });
  expect(Object.keys(registries!)).toHaveLength(3);
  expect(patches![1]).toEqual({ kind: 'Cluster', name: 'demo', patch: { metadata: { labels: { a: 'b' } } } });
  await expect(draftOf('demo', { pool: ['web,zones=a'] })).rejects.toThrow('Did you mean "zone"?');
  await expect(draftOf('demo', { patch: ['Cluster=[]'] })).rejects.toThrow('--patch takes KIND=JSON');
});
