import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allIn, wantedIn } from '../../../electron/engine/addons/addon.ts';
import { previewAnswers } from '../../../electron/engine/answers/preview.ts';
import { problemsOf } from '../../../electron/engine/answers/problems.ts';
import { settleAnswers, settleProblems } from '../../../electron/engine/answers/settle.ts';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { lacksPodNetwork, planOf } from '../../../electron/engine/platforms/cloud/manifests.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { deliveredBy } from '../../support/clouds/delivered.ts';
import { temporaryFolder } from '../components/fixtures.ts';

const aws = platformNamed('aws');
const ACCOUNT = {
  AWS_SIGN_IN: 'keys',
  AWS_ACCESS_KEY_ID: 'AKIAIOSFODNN7EXAMPLE',
  AWS_SECRET_ACCESS_KEY: 'secret',
  AWS_REGION: 'eu-west-1',
};
const object = (kind: string, rest: string, group = 'cluster.x-k8s.io/v1beta2') =>
  `---\napiVersion: ${group}\nkind: ${kind}\nmetadata: {name: "\${CLUSTER_NAME}"}\n${rest}\n`;
const cluster = (pods = '[172.30.0.0/16]') =>
  object('Cluster', `spec: {clusterNetwork: {pods: {cidrBlocks: ${pods}}}}`);
const kubeadm = (config = 'args: [{name: cloud-provider, value: external}]') =>
  object('KubeadmControlPlane', `spec: {kubeadmConfigSpec: {${config}}}`);
const delivering = (text: string) =>
  object(
    'ClusterResourceSet',
    'spec: {resources: [{kind: ConfigMap, name: "${CLUSTER_NAME}"}]}',
    'addons.cluster.x-k8s.io/v1beta2',
  ) + object('ConfigMap', `data: {a: "${text}"}`, 'v1');

function answersOf(text: string, variables = {}) {
  const template = join(temporaryFolder(), 'template.yaml');
  writeFileSync(template, text);
  return { ...aws.info.defaults, name: 'demo', template, variables: { ...ACCOUNT, ...variables } };
}

const ALL = ['calico', 'cloud-controller', 'storage'];

test.for([
  ['brings none', cluster() + kubeadm(), {}, ALL],
  ['is given flannel', cluster() + kubeadm(), { POD_NETWORK: 'flannel' }, ['flannel', ...ALL.slice(1)]],
  ['delivers Cilium', cluster() + kubeadm() + delivering('image: cilium'), {}, ALL.slice(1)],
  ['delivers a driver', cluster() + kubeadm() + delivering('kind: CSIDriver'), {}, ALL.slice(0, 2)],
  ['runs a command for its network', cluster() + kubeadm('postKubeadmCommands: [cilium install]'), {}, []],
  ['names no cloud provider', cluster() + kubeadm(''), {}, ['calico']],
  ['has no pod range', cluster('[]') + kubeadm(), {}, ALL.slice(1)],
  ['has a POD_NETWORK of its own', cluster('["${POD_NETWORK}"]') + kubeadm(), { POD_NETWORK: '10.9.0.0/16' }, ALL],
  ['has a list as POD_CIDR', cluster('${POD_CIDR:=[10.9.0.0/16]}') + kubeadm(), {}, ALL.slice(1)],
  ['has a managed control plane', cluster() + object('AWSManagedControlPlane', ''), {}, []],
  [
    'has them turned off',
    cluster() + kubeadm(),
    { POD_NETWORK: 'none', CLOUD_CONTROLLER: 'none', CLUSTER_STORAGE: 'none' },
    [],
  ],
] as const)('a template that %s', async ([, text, variables, names]) => {
  const given = answersOf(text, variables);
  const answers = await settleAnswers(given);
  expect([await problemsOf(given), await problemsOf(answers)]).toEqual([[], []]);
  expect(wantedIn(await aws.addons!(answers), answers).map(({ name }) => name)).toEqual(names);
  expect(await settleAnswers(answers)).toEqual(answers);
});

test('upstream’s own template for AWS lacks only the pod network', async () => {
  const template = await componentFile('addons', 'aws/templates/cluster-template.yaml');
  const variables = { ...ACCOUNT, AWS_SSH_KEY_NAME: 'key' };
  const answers = await settleAnswers({ ...aws.info.defaults, name: 'demo', template, variables });
  expect(answers.addons).toEqual([{ name: 'calico' }]);
  expect((await planOf(aws, answers)).mustAdd).toEqual([]);
});

test('the pod network takes the template’s range, and the review’s command needs no file', async () => {
  const answers = await settleAnswers(answersOf(cluster() + kubeadm()));
  const [node] = (await deliveredBy(aws, answers)).named('DaemonSet', 'calico-node').spec.template.spec.containers;
  expect(node.env).toContainEqual({ name: 'CALICO_IPV4POOL_CIDR', value: '172.30.0.0/16' });
  expect((await previewAnswers(answers)).command).toContain('cluster create demo --platform aws');
});

test('a cluster that was stored without add-ons gets none, and none of its template’s is adopted', async () => {
  const vsphere = platformNamed('vsphere');
  const stored = { ...vsphere.info.defaults, name: 'demo', template: '/gone/template.yaml' };
  const offer = await vsphere.addons!(stored);
  expect(wantedIn(offer, stored)).toEqual([]);
  expect(allIn(offer).map(({ name, inherited }) => [name, inherited])).toEqual([
    ['storage', undefined],
    ['metrics', undefined],
  ]);
});

test('a pod network that was asked for and cannot be kept is refused', async () => {
  for (const text of [cluster('[]') + kubeadm(), cluster() + kubeadm() + delivering('cilium')])
    expect(await settleProblems(answersOf(text, { POD_NETWORK: 'flannel' }))).toMatchObject([
      { field: 'variables.POD_NETWORK' },
    ]);
});

test('with no pod network the review says so, unless the template brings one', async () => {
  const none = { POD_NETWORK: 'none' };
  const plain = { ...aws.info.defaults, name: 'demo', variables: { ...ACCOUNT, ...none } };
  expect((await planOf(aws, plain)).mustAdd).toEqual([expect.stringMatching(/no pod network.*192\.168\.0\.0\/16/)]);
  const all = [plain, answersOf(cluster() + kubeadm(), none), answersOf(cluster() + delivering('cilium'), none)];
  expect(await Promise.all(all.map((answers) => lacksPodNetwork(aws, answers)))).toEqual([true, true, false]);
});
