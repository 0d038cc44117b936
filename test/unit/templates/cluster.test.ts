import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calico } from '../../../electron/engine/addons/calico.ts';
import { planOf, templateProblems, templateQuestions } from '../../../electron/engine/platforms/cloud/manifests.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { causesIn } from '../../../electron/engine/answers/blame.ts';
import { valueAt } from '../../../electron/engine/templates/objects.ts';
import { templateText } from '../../../electron/engine/templates/read.ts';
import { temporaryFolder } from '../components/fixtures.ts';

const vsphere = platformNamed('vsphere');
const object = (kind: string, name: string, rest = '', apiVersion = 'cluster.x-k8s.io/v1beta2') =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: "${name}", namespace: elsewhere}\n${rest}\n`;
const cluster = (rest = '') => object('Cluster', '${CLUSTER_NAME}', rest);

function saved(content: string | Buffer, folder = temporaryFolder(), name = 'template.yaml') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const answersWith = (template?: string, variables = {}) => ({
  ...vsphere.info.defaults,
  name: 'demo',
  template,
  variables: {
    VSPHERE_SERVER: 'https://vc.test/sdk',
    VSPHERE_USERNAME: 'me',
    VSPHERE_PASSWORD: 'pw',
    VSPHERE_TLS_THUMBPRINT: `${'AB:'.repeat(31)}AB`,
    ...variables,
  },
});

test('variables become questions, in the words of the platform where it has any', async () => {
  const path = saved(
    cluster(
      'spec: ["${VSPHERE_SERVER}", "${VSPHERE_NETWORK}", "${SSH_USER:=core}", "${JOIN_TOKEN}", "${TOKEN_NAME}", "${CPI_IMAGE_K8S_VERSION}"]',
    ) + object('Secret', 'a', 'stringData:\n  a: ${LICENCE}\n  b: ${TOKEN_NAME}\n  c: |\n    ${BUNDLE}', 'v1'),
  );
  const questions = await templateQuestions(vsphere, path);
  expect(questions).toMatchObject([
    { variable: 'VSPHERE_NETWORK', kind: 'pick', required: true },
    { variable: 'SSH_USER', label: 'SSH user', placeholder: 'core', required: false },
    { variable: 'JOIN_TOKEN', required: true },
    { variable: 'TOKEN_NAME' },
    { variable: 'CPI_IMAGE_K8S_VERSION', required: false },
    { variable: 'LICENCE' },
    { variable: 'BUNDLE', kind: 'lines' },
  ]);
  expect(questions.filter(({ secret }) => secret).map(({ variable }) => variable)).toEqual([
    'JOIN_TOKEN',
    'LICENCE',
    'BUNDLE',
  ]);
});

test("objects come in order, in one namespace, with the platform's credentials and the template's own defaults", async () => {
  const text =
    cluster('spec: ["${POD_CIDR:=10.9.0.0/16}", "${SERVICE_CIDR}", "${VSPHERE_SERVER}"]') +
    object('MachineDeployment', 'md');
  const windows = Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  const manifests = await vsphere.manifests(answersWith(saved(windows)));
  expect(manifests.map(({ kind, metadata }) => `${kind} ${metadata.namespace}/${metadata.name}`)).toEqual([
    'Secret default/demo',
    'MachineDeployment default/md',
    'Cluster default/demo',
  ]);
  expect(manifests[2].spec).toEqual(['10.9.0.0/16', '10.96.0.0/12', 'vc.test']);
});

test("a template's own definition of the credentials wins", async () => {
  const path = saved(cluster() + object('Secret', '${CLUSTER_NAME}', 'stringData: {username: other}', 'v1'));
  const secrets = (await vsphere.manifests(answersWith(path))).filter(({ kind }) => kind === 'Secret');
  expect(secrets.map(({ data, stringData }) => data ?? stringData)).toEqual([{ username: 'other' }]);
});

test.each([
  [object('Machine', 'a'), 'holds 0'],
  [cluster() + object('Cluster', 'second'), 'holds 2'],
  [object('Cluster', 'fixed'), 'named "fixed"'],
  [cluster('spec: {topology: {class: quick}}'), 'ClusterClass "quick"'],
  [' '.repeat(5 * 1024 * 1024), 'the limit for a template'],
])('a template that cannot make this cluster is a problem at its field (%#)', async (text, words) => {
  expect(await templateProblems(vsphere, answersWith(saved(text)))).toEqual([
    { field: 'template', message: expect.stringContaining(words) },
  ]);
});

test('a ClusterClass is taken from the file of its name, and the text then needs no other file', async () => {
  const folder = temporaryFolder();
  for (const name of ['other', 'quick']) saved(object('ClusterClass', name), folder, `clusterclass-${name}.yaml`);
  const topology =
    '{classRef: {name: quick}, controlPlane: {replicas: 3}, workers: {machineDeployments: [{name: md, replicas: 5}]}}';
  const copy = saved(await templateText(saved(cluster(`spec: {topology: ${topology}}`), folder)));
  expect((await vsphere.manifests(answersWith(copy))).map(({ metadata }) => metadata.name)).toEqual([
    'demo',
    'quick',
    'demo',
  ]);
  expect((await planOf(vsphere, answersWith(copy))).resources.map(({ count }) => count)).toEqual([3, 5, 1]);
});

test("the plan counts a template's machines, and says which add-ons it lacks", async () => {
  const machines =
    object(
      'MachineDeployment',
      'md',
      'spec:\n  replicas: ${WORKER_MACHINE_COUNT}\n  template: {spec: {infrastructureRef: {kind: T, name: t}}}',
    ) + object('T', 't', 'spec: {template: {spec: {instanceType: large}}}');
  const addon =
    object(
      'ClusterResourceSet',
      'cni',
      'spec: {resources: [{kind: ConfigMap, name: c}]}',
      'addons.cluster.x-k8s.io/v1beta2',
    ) + object('ConfigMap', 'c', 'data: {a: "image: cilium"}', 'v1');
  const plan = await planOf(vsphere, answersWith(saved(cluster() + machines + addon)));
  expect(plan.resources[0]).toEqual({ what: 'Machines of md', count: 2, detail: 'large', billed: true });
  expect(plan.addons).toEqual(['ClusterResourceSet cni']);
  expect(plan.mustAdd).toEqual([expect.stringContaining('cloud controller manager')]);
});

test('Calico is the version that plans name, gets the pod network, and runs without BGP over VXLAN', async () => {
  const answers = answersWith(undefined, { POD_CIDR: '10.9.0.0/16' });
  const nodeOf = (objects: any[]) => objects.find(({ kind }) => kind === 'DaemonSet').spec.template.spec.containers[0];
  const vxlan = nodeOf(await calico({ encapsulation: 'vxlan' }).objects(answers));
  expect(vxlan.image.split(':')[1]).toBe(calico().version(answers));
  expect(vxlan.env).toContainEqual({ name: 'CALICO_IPV4POOL_CIDR', value: '10.9.0.0/16' });
  expect(vxlan.env).toContainEqual({ name: 'CALICO_IPV4POOL_IPIP', value: 'Never' });
  expect(JSON.stringify(vxlan)).not.toContain('-bird-');
  expect(JSON.stringify(nodeOf(await calico().objects(answers)))).toContain('-bird-');
});

test("a refusal's text is split into its fields", () => {
  const causes = causesIn(
    'Thing "a" is invalid: [spec.list[1].size: Invalid value: "a, b": too big, spec.vars[port]: Required value]',
  );
  expect(causes.map(({ text }) => text)).toEqual([
    'spec.list[1].size: Invalid value: "a, b": too big',
    'spec.vars[port]: Required value',
  ]);
  const spec = { list: [{}, { size: 7 }], vars: [{ name: 'port' }] };
  expect(causes.map(({ path }) => valueAt({ spec }, path))).toEqual([7, { name: 'port' }]);
});

test.each([
  ["a: '{{ .v.text }}'", "it's: #1", '0123'],
  ['{{ if .v }}a: {{ .v.text }}{{ end }}', '0123', '123'],
  ['a: {{ .v.text }}', 'a #1', 'a$b$&c'],
])('a ClusterClass patch %j refuses %j at its field and takes %j', async (template, refused, taken) => {
  const path = saved(
    cluster('spec: {topology: {class: c, variables: [{name: v, value: {text: "${V}"}}]}}') +
      object('ClusterClass', 'c', `spec: ${JSON.stringify({ patches: [{ valueFrom: { template } }] })}`),
  );
  const problems = (V: string) => templateProblems(vsphere, answersWith(path, { V }));
  expect(await problems(refused)).toMatchObject([{ field: 'variables.V' }]);
  expect(await problems(taken)).toEqual([]);
});
