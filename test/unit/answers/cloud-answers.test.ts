import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { parseDraft, readDraft } from '../../../electron/engine/answers/answers-file.ts';
import { inferChoices } from '../../../electron/engine/answers/environment.ts';
import { answersFileOf } from '../../../electron/engine/answers/preview.ts';
import { redactor } from '../../../electron/engine/answers/redact.ts';
import { resolveDraft, type ResolveOptions } from '../../../electron/engine/answers/resolve.ts';
import { secretsOf } from '../../../electron/engine/answers/secrets.ts';
import { TestHome } from '../../support/home.ts';

const ACCOUNT = {
  VSPHERE_SERVER: 'vcenter.example.test',
  VSPHERE_USERNAME: 'me',
  VSPHERE_PASSWORD: ' secret ',
  VSPHERE_TLS_THUMBPRINT: Array(32).fill('AB').join(':'),
};
const COMPLETE = {
  ...ACCOUNT,
  VSPHERE_DATACENTER: 'DC0',
  VSPHERE_TEMPLATE: 'ubuntu',
  VSPHERE_NETWORK: 'net',
  CONTROL_PLANE_ENDPOINT_IP: '10.0.0.9',
};
const HEAD = 'name: demo\nplatform: vsphere\n';
const TEMPLATE = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: \${CLUSTER_NAME}
  annotations: {team: "\${TEAM}", note: "\${NOTE}", pods: "\${POD_CIDR:=own}"}
---
apiVersion: v1
kind: Secret
metadata: {name: extra}
stringData: {word: "\${WORD}"}
`;

const read = (text: string, environment: NodeJS.ProcessEnv = COMPLETE, options: ResolveOptions = {}) =>
  resolveDraft(parseDraft(HEAD + text, 'a.yaml'), environment, options);
const refusedFields = (attempt: Promise<unknown>) =>
  attempt.then(
    () => [],
    (error) => error.problems.map(({ field }: any) => field.replace('variables.', '')).toSorted(),
  );

test('the file wins over the environment, and a secret is not trimmed', async () => {
  const { variables } = await read('variables: {VSPHERE_NETWORK: " mine ", VSPHERE_FOLDER: ""}');
  expect(variables).toEqual({ ...COMPLETE, VSPHERE_NETWORK: 'mine' });
});

test("clusterctl's names for the version and the counts are read for a cloud only", async () => {
  const environment = { ...COMPLETE, KUBERNETES_VERSION: '1.33.2', WORKER_MACHINE_COUNT: '7' };
  expect(await read('', environment)).toMatchObject({ kubernetesVersion: 'v1.33.2', workers: 7 });
  expect(await resolveDraft(parseDraft('name: a', 'a.yaml'), environment)).toMatchObject({ workers: 1 });
});

test("another tool's variables fill in what is left", async () => {
  const { VSPHERE_PASSWORD: _, ...rest } = COMPLETE;
  const GOVC_URL = 'https://me:p%40ss@vcenter.example.test/sdk';
  expect(await secretsOf(await read('', { ...rest, GOVC_URL }))).toEqual({ VSPHERE_PASSWORD: 'p@ss' });
  expect(await secretsOf(await read('', { ...COMPLETE, GOVC_URL }))).toEqual({ VSPHERE_PASSWORD: ' secret ' });
  const aws = parseDraft('name: a\nplatform: aws', 'a.yaml');
  expect((await resolveDraft(aws, { AWS_DEFAULT_REGION: 'eu-west-1' })).variables).toEqual({ AWS_REGION: 'eu-west-1' });
});

test('all that is missing is reported together, unless a form will ask for it', async () => {
  expect(await refusedFields(read('', {}))).toEqual(Object.keys(COMPLETE).toSorted());
  expect((await read('', {}, { lenient: true })).variables).toEqual({});
  expect(await refusedFields(read('workers: x', {}, { lenient: true }))).toEqual(['workers']);
});

test('a secret is asked for only once nothing else is wrong', async () => {
  const asked: string[] = [];
  const ask = async ({ variable }: any) => (asked.push(variable), 'typed');
  const environment = { ...COMPLETE, VSPHERE_PASSWORD: '' };
  expect(await refusedFields(read('workers: x', environment, { ask }))).toEqual(['VSPHERE_PASSWORD', 'workers']);
  expect(await secretsOf(await read('', environment, { ask }))).toEqual({ VSPHERE_PASSWORD: 'typed' });
  expect(asked).toEqual(['VSPHERE_PASSWORD']);
});

test.each([
  ['kubernetesVersion: v1.29.0', 'builds Kubernetes v1.30 to v1.36'],
  ['kubernetesVersion: v1.37.0', 'builds Kubernetes v1.30 to v1.36'],
  ['kubernetesVersion: 1.33', 'not a whole Kubernetes version'],
  ['controlPlanes: 2', 'odd number'],
  ['controlPlanes: 0', 'at least one control plane'],
  ['workers: 5001', 'at most 5000'],
  ['variables: {VSPHERE_CLONE_MODE: fullclone}', 'Did you mean "fullClone"?'],
  ['variables: {VSPHERE_FOLDER: "a\\nb"}', 'must be one line'],
  ['variables: {VSPHERE_FOLDER: "a\\0b"}', 'not text'],
  [`variables: {VSPHERE_FOLDER: ${'a'.repeat(70_000)}}`, 'at most 64 KiB'],
  ['variables: {POD_CIDR: 10.96.0.0/16}', 'overlap'],
  ['variables: {POD_CIDR: 172.16.0.0/23}', 'holds 2, not 3'],
  ['variables: {POD_CIDR: 172.16.0.1/16}', 'starts at its first address'],
  ['variables: {SERVICE_CIDR: 11.0.0.0/8}', 'from /12'],
  ['variables: {SERVICE_CIDR: "fd00::/108"}', 'not an IPv4 range'],
  ['variables: {ETCD_ENDPOINTS: "http://a:2379"}', 'such as https://'],
  ['variables: {ETCD_ENDPOINTS: "https://a:2379"}', 'ETCD_CERTIFICATES: An external etcd needs a folder'],
  ['variables: {ETCD_CERTIFICATES: nowhere}', 'There is no folder'],
  ['template: nowhere.yaml', 'no such file'],
])('refusal %#', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('with an external etcd, whose folder is relative to the file, control planes may be even', async () => {
  await using home = new TestHome();
  for (const name of ['ca.crt', 'client.crt', 'client.key']) home.file(name, 'pem');
  const etcd = 'variables: {ETCD_ENDPOINTS: "https://a:2379, https://b:2379", ETCD_CERTIFICATES: .}';
  const file = home.file('a.yaml', `${HEAD}controlPlanes: 2\n${etcd}`);
  expect((await resolveDraft(await readDraft(file), COMPLETE)).variables.ETCD_CERTIFICATES).toBe(dirname(file));
});

test('an answer to a question that is not asked is dropped, with a notice if it was written', async () => {
  const notices: string[] = [];
  const draft = parseDraft(
    'name: a\nplatform: aws\nvariables:\n  AWS_SIGN_IN: profile\n  AWS_ACCESS_KEY_ID: A',
    'a.yaml',
  );
  const environment = { AWS_REGION: 'eu-west-1', AWS_SECRET_ACCESS_KEY: 'secret' };
  const { variables } = await resolveDraft(draft, environment, { notice: (text) => notices.push(text) });
  expect(variables).toEqual({ AWS_SIGN_IN: 'profile', AWS_REGION: 'eu-west-1' });
  expect(notices).toEqual([expect.stringContaining('a.yaml:5:3: AWS_ACCESS_KEY_ID is ignored')]);
});

test.each([
  [[], [], undefined],
  [[], ['b'], 'b'],
  [[], ['a', 'b'], undefined],
  [['b'], ['a'], 'b'],
  [['a'], ['b'], undefined],
])('with %j written and %j exported, the choice is %s', (written, exported, expected) => {
  const base = { label: '', help: '', placeholder: '', advanced: false };
  const ways = ['a', 'b'];
  const draftOf = (names: string[]) => new Map(names.map((name) => [`variables.${name}`, { text: 'x', place: '' }]));
  const draft = draftOf([...written, ...exported]);
  inferChoices(
    draft,
    [draftOf(written)],
    [
      { ...base, variable: 'WAY', kind: 'choice', default: 'a', choices: ways.map((value) => ({ value, label: '' })) },
      ...ways.map((way) => ({ ...base, variable: way, when: { variable: 'WAY', is: [way] } })),
    ],
  );
  expect(draft.get('variables.WAY')?.text).toBe(expected);
});

test("a template is relative to the file, and needs only the account's answers and its own", async () => {
  await using home = new TestHome();
  const template = home.file('mine.yaml', TEMPLATE);
  const draft = await readDraft(home.file('a.yaml', `${HEAD}template: ./mine.yaml`));
  expect(await refusedFields(resolveDraft(draft, ACCOUNT))).toEqual(['NOTE', 'TEAM', 'WORD']);

  const own = { TEAM: ' a ', NOTE: '', WORD: 'hush' };
  const answers = await resolveDraft(draft, { ...COMPLETE, ...own });
  expect(answers).toMatchObject({ template });
  expect(answers.variables).toEqual({ ...ACCOUNT, ...own });
  expect(await secretsOf(answers)).toEqual({ VSPHERE_PASSWORD: ' secret ', WORD: 'hush' });

  const saved = parseDraft(await answersFileOf(answers), 'elsewhere/a.yaml');
  expect(await refusedFields(resolveDraft(saved, {}))).toEqual(['VSPHERE_PASSWORD', 'WORD']);
});

test('an address with a password in it is a secret, whatever its name', async () => {
  await using home = new TestHome();
  const template = home.file('mine.yaml', TEMPLATE);
  const own = { TEAM: 'http://proxy:3128/a@b', NOTE: 'http://me:hunter2@proxy:3128', WORD: '' };
  const answers = await read(`template: ${JSON.stringify(template)}`, { ...ACCOUNT, ...own });
  expect(Object.keys(await secretsOf(answers))).toEqual(['VSPHERE_PASSWORD', 'NOTE']);
  expect((await redactor(answers))('bad password hunter2')).toBe('bad password ********');
});
