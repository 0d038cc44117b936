import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { callAccount, listChoices, testConnection } from '../../../electron/engine/answers/account.ts';
import { platformChecks } from '../../../electron/engine/answers/checks.ts';
import { ClusterStore } from '../../../electron/engine/clusters/store.ts';
import { plan } from '../../../electron/engine/operations.ts';
import { startRun } from '../../../electron/engine/runs/plan.ts';
import { textIn } from '../../../shared/node/kube/objects.ts';
import { vsphere } from '../../../electron/engine/platforms/vsphere/index.ts';
import { element, textOf } from '../../../electron/engine/platforms/vsphere/session.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { watchForCanary } from '../../support/clouds/canary.ts';
import { succeeded } from '../../support/command.ts';
import { type Kubectl, TestHome } from '../../support/home.ts';
import { startRenewable } from '../../support/clouds/renewable.ts';
import { startVcsim, type Vcsim } from '../../support/clouds/vcsim.ts';

const NEVER = new AbortController().signal;
const PATIENT = { timeout: 240_000, interval: 200 };
const ODD_FOLDER = `it's: #1 <a$b$&c>`;

let vcsim: Vcsim;

beforeAll(async () => {
  vcsim = await startVcsim();
  await using session = await vcsim.signIn();
  const [datacenter] = await session.retrieve({ Datacenter: ['vmFolder'] });
  const folder = { type: 'Folder', id: textOf(datacenter.properties.vmFolder) };
  await session.call('CreateFolder', folder, element('name', ODD_FOLDER));
});
afterAll(() => vcsim[Symbol.asyncDispose]());

function answersWith(changes: Record<string, string | undefined> = {}): Answers {
  const variables = JSON.parse(JSON.stringify({ ...vcsim.variables, ...vcsim.env, ...changes }));
  return { ...vsphere.info.defaults, kubernetesVersion: 'v1.34.3', name: 'demo', variables };
}

async function complaints(answers: Answers) {
  const checks = await platformChecks(answers);
  return checks.filter(({ status }) => status !== 'pass');
}

test('the thumbprint is shown for approval before the password is tried', async () => {
  const thumbprint = vcsim.variables.VSPHERE_TLS_THUMBPRINT;
  const wrongPassword = { VSPHERE_PASSWORD: 'not the password' };
  for (const VSPHERE_TLS_THUMBPRINT of [undefined, 'AB'.repeat(32)]) {
    const result = await testConnection(answersWith({ ...wrongPassword, VSPHERE_TLS_THUMBPRINT }), NEVER);
    expect(result).toMatchObject({ status: 'untrusted', variable: 'VSPHERE_TLS_THUMBPRINT', value: thumbprint });
  }
  await expect(testConnection(answersWith(wrongPassword), NEVER)).rejects.toMatchObject({
    code: 'credentials-refused',
    message: expect.stringContaining('Login failure'),
  });
  const pasted = {
    VSPHERE_TLS_THUMBPRINT: thumbprint.replaceAll(':', '').toLowerCase(),
    VSPHERE_SERVER: `https://${vcsim.server}/sdk`,
  };
  expect(await testConnection(answersWith(pasted), NEVER)).toMatchObject({ status: 'connected' });
  await expect(
    listChoices('VSPHERE_NETWORK', answersWith({ VSPHERE_TLS_THUMBPRINT: 'AB'.repeat(32) }), NEVER),
  ).rejects.toMatchObject({ code: 'certificate-untrusted' });
});

test('every pick is listed from the account, and the checks accept each choice', async () => {
  const listed: Record<string, string[]> = {};
  for (const { variable } of vsphere.info.questions.filter(({ kind }) => kind === 'pick'))
    listed[variable] = (await listChoices(variable, answersWith(), NEVER)).map(({ value }) => value);
  expect(listed).toEqual({
    VSPHERE_DATACENTER: ['DC0'],
    VSPHERE_RESOURCE_POOL: ['/DC0/host/DC0_C0/Resources', '/DC0/host/DC0_H0/Resources'],
    VSPHERE_DATASTORE: ['LocalDS_0'],
    VSPHERE_FOLDER: ['/DC0/vm', `/DC0/vm/${ODD_FOLDER}`],
    VSPHERE_TEMPLATE: ['DC0_H0_VM0', 'DC0_H0_VM1'],
    VSPHERE_NETWORK: expect.arrayContaining(['VM Network', 'DC0_DVPG0']),
  });
  for (const end of [0, -1]) {
    const chosen = Object.entries(listed).map(([variable, values]) => [variable, values.at(end)]);
    expect(await complaints(answersWith(Object.fromEntries(chosen)))).toEqual([]);
  }
  const relative = { VSPHERE_RESOURCE_POOL: '*_C0/Resources', VSPHERE_FOLDER: 'vm', VSPHERE_DATASTORE: undefined };
  expect(await complaints(answersWith(relative))).toEqual([]);
});

test('the checks find what the provider would trip over, each at its answer', async () => {
  const found = await complaints(
    answersWith({
      VSPHERE_RESOURCE_POOL: undefined,
      VSPHERE_NETWORK: 'VM Netwrok',
      VSPHERE_FOLDER: '/DC0/host',
      VSPHERE_DISK_GIB: '1',
      CONTROL_PLANE_ENDPOINT_IP: '192.168.1.5',
      POD_CIDR: '192.168.0.0/16',
    }),
  );
  expect(found.map(({ field, status, detail }) => [field, status, detail])).toEqual([
    ['variables.VSPHERE_RESOURCE_POOL', 'block', expect.stringContaining('has 2 resource pools')],
    ['variables.VSPHERE_FOLDER', 'block', expect.stringContaining('has no VM folder')],
    ['variables.VSPHERE_DISK_GIB', 'block', expect.stringContaining('cannot shrink')],
    ['variables.VSPHERE_NETWORK', 'block', expect.stringContaining('Did you mean "VM Network"?')],
    ['variables.POD_CIDR', 'block', expect.stringContaining('overlaps the API server’s address')],
  ]);
  expect(await complaints(answersWith({ VSPHERE_DATACENTER: 'DC9' }))).toMatchObject([
    { status: 'block', fix: 'Set VSPHERE_DATACENTER to one of: DC0.' },
  ]);
  expect(await complaints(answersWith({ VSPHERE_DISK_GIB: '60000' }))).toMatchObject([
    { id: 'datastore', status: 'warn' },
  ]);
});

test('each pool’s own answers are checked, at its own fields', async () => {
  const pools = [
    { name: 'web', size: 1, diskGiB: 1, variables: { VSPHERE_NETWORK: 'VM Netwrok' } },
    { name: 'db', size: 2, diskGiB: 60_000, variables: { VSPHERE_TEMPLATE: 'missing' } },
  ];
  expect(await complaints({ ...answersWith(), pools, workers: 3 })).toMatchObject([
    { status: 'warn', field: 'variables.VSPHERE_DATASTORE', detail: expect.stringContaining('120026 GiB') },
    { status: 'block', field: 'pools.0.diskGiB' },
    { status: 'block', field: 'pools.0.variables.VSPHERE_NETWORK' },
    { status: 'block', field: 'pools.1.variables.VSPHERE_TEMPLATE' },
  ]);
});

test('a template tells its version by its name or its notes, and another minor version blocks', async () => {
  await using own = await startVcsim();
  await using session = await own.signIn();
  const vm = (await session.retrieve({ VirtualMachine: ['name'] })).at(-1)!;
  const at = (VSPHERE_TEMPLATE: string, kubernetesVersion: string) => ({
    ...answersWith({ ...own.variables, ...own.env, VSPHERE_TEMPLATE }),
    kubernetesVersion,
  });
  const versionsOf = (template: string) =>
    callAccount(at(template, ''), NEVER, 30, ({ imageVersions }, filled) => imageVersions!(filled, NEVER));
  const name = textOf(vm.properties.name);
  expect([await versionsOf(name), await versionsOf('missing')]).toEqual([[], []]);

  const notes = element('annotation', 'Cluster API vSphere image - Ubuntu 24.04 and Kubernetes v1.34.0');
  await session.call('ReconfigVM_Task', vm, `<spec>${notes}</spec>`);
  await expect.poll(() => versionsOf(name), PATIENT).toEqual(['v1.34.0']);
  await session.call('Rename_Task', vm, element('newName', 'kube-v1.35.0'));
  await expect.poll(() => versionsOf('kube-v1.35.0'), PATIENT).toEqual(['v1.35.0']);

  const field = 'variables.VSPHERE_TEMPLATE';
  expect(await complaints(at('kube-v1.35.0', 'v1.35.0'))).toEqual([]);
  expect(await complaints(at('kube-v1.35.0', 'v1.35.2'))).toMatchObject([{ status: 'warn', field }]);
  expect(await complaints(at('kube-v1.35.0', 'v1.34.3'))).toMatchObject([{ status: 'block', field }]);
});

test('a template that would turn certificate checks off is stopped', async () => {
  await using home = new TestHome();
  const templateWith = (spec: object, kind = 'VSphereCluster') => {
    const metadata = { name: '${CLUSTER_NAME}' };
    const objects = [
      { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster', metadata, spec: {} },
      { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta2', kind, metadata, spec },
    ];
    const text = objects.map((object) => stringify(object)).join('---\n');
    return { ...answersWith(), template: home.file(`${text.length}.yaml`, text) };
  };
  expect(await complaints(templateWith({ server: '${VSPHERE_SERVER}' }))).toMatchObject([
    { status: 'block', field: 'template' },
  ]);
  expect(await complaints(templateWith({ thumbprint: '${VSPHERE_TLS_THUMBPRINT}' }))).toEqual([]);
  Object.assign(home.env, vcsim.env, {
    VSPHERE_SERVER: vcsim.server,
    VSPHERE_USERNAME: vcsim.variables.VSPHERE_USERNAME,
  });
  const { template } = templateWith({ thumbprint: '${VSPHERE_TLS_THUMBPRINT}' });
  const create = ['cluster', 'create', 'demo', '--platform', 'vsphere'];
  const unapproved = await home.run(...create, '--set', `template=${template}`);
  expect(unapproved.stderr).toContain(vcsim.variables.VSPHERE_TLS_THUMBPRINT);
  const ofClass = (spec: object) => templateWith({ template: { spec } }, 'VSphereClusterTemplate');
  expect(await complaints(ofClass({}))).toMatchObject([{ status: 'block', field: 'template' }]);
  expect(await complaints(ofClass({ thumbprint: '${VSPHERE_TLS_THUMBPRINT}' }))).toEqual([]);
});

test('a create from the window records the free range, and a namesake that came after its checks stops it', async () => {
  await using home = new TestHome();
  vi.stubEnv('SLIPWAY_CACHE', home.env.SLIPWAY_CACHE);
  vi.stubEnv('SLIPWAY_HOME', home.path);
  onTestFinished(() => void vi.unstubAllEnvs());
  await using session = await vcsim.signIn();
  const vm = (await session.retrieve({ VirtualMachine: ['name'] })).at(-1)!;

  const answers = { ...answersWith({ CONTROL_PLANE_ENDPOINT_IP: '192.168.1.5' }), name: 'late' };
  const request = { operation: 'create', answers, secretStorage: 'file' } as const;
  const planned = await plan(request);
  expect(home.clusterNames()).toEqual([]);
  await session.call('Rename_Task', vm, element('newName', 'late-control-plane-x7k2p'));
  await expect(plan(request)).rejects.toMatchObject({ code: 'check-failed' });
  const run = await startRun(planned);
  expect((await new ClusterStore('late').record()).answers.variables.POD_CIDR).toBe('10.244.0.0/16');
  expect((await run.finished).failure).toMatchObject({ code: 'name-taken', problems: [{ field: 'name' }] });
  expect([home.clusterNames(), await vcsim.vms()]).toEqual([[], []]);
});

test('a create that is killed resumes with the same VM, and a delete leaves none, even after a new certificate', async () => {
  await using home = new TestHome();
  using canary = watchForCanary(vcsim.password);
  const { VSPHERE_SERVER, VSPHERE_USERNAME, VSPHERE_TLS_THUMBPRINT: _, ...rest } = vcsim.variables;
  using vcenter = await startRenewable(VSPHERE_SERVER);
  const thumbprint = await vcenter.renew();
  home.env.GOVC_URL = `https://${VSPHERE_USERNAME}:${encodeURIComponent(vcsim.password)}@${vcenter.server}/sdk`;
  home.env.GOVC_INSECURE = '1';
  const variables = {
    ...rest,
    VSPHERE_FOLDER: `/DC0/vm/${ODD_FOLDER}`,
    VSPHERE_SSH_AUTHORIZED_KEY: 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA me@example.test',
    CONTROL_PLANE_ENDPOINT_PORT: '7443',
  };
  const file = home.file('answers.yaml', stringify({ version: 1, name: 'demo', platform: 'vsphere', variables }));
  const create = ['--json', 'cluster', 'create', '-f', file, '--secrets', 'file'];
  const approved = [...create, '--set', `VSPHERE_TLS_THUMBPRINT=${thumbprint}`];

  const unapproved = await home.run(...create);
  expect([unapproved.result.ok, home.clusterNames()]).toEqual([false, []]);
  expect(unapproved.stdout).toContain(thumbprint);
  const preview = succeeded(await home.run(...approved, '--dry-run'));

  const creating = home.start(...approved);
  await creating.untilStep('control-plane');
  await expect.poll(() => vcsim.vms(), PATIENT).toHaveLength(1);
  const killed = await creating.signal('SIGKILL');
  await expect.poll(() => home.processes(), PATIENT).toEqual([]);
  const [{ name, uuid }] = await vcsim.vms();
  expect(name).toMatch(/^demo-control-plane-/);

  await using colleague = new TestHome();
  colleague.env.GOVC_URL = home.env.GOVC_URL;
  const second = await colleague.run(...approved, '--yes');
  expect([second.result.error.message, colleague.clusterNames()]).toEqual([
    expect.stringContaining(`The VM ${name}`),
    [],
  ]);

  delete home.env.GOVC_URL;
  const resuming = home.start('--json', 'cluster', 'resume', 'demo');
  await expect.poll(async () => (await vcsim.vms())[0].powerState, PATIENT).toBe('poweredOn');
  await vcsim.giveAddress(name, '10.0.0.11');
  await resuming.untilStep('control-plane');
  const kubectl = home.kubectl(home.inCluster('demo', 'system/tmp/kubeconfig'));
  const providerIds = async () =>
    (await kubectl.json('get', 'machines')).items.flatMap(({ spec }: any) => spec.providerID ?? []);
  await expect.poll(providerIds, { ...PATIENT, interval: 1000 }).toEqual([`vsphere://${uuid}`]);
  expect(await vcsim.vms()).toEqual([{ name, uuid, powerState: 'poweredOn', address: '10.0.0.11' }]);
  const userData = textIn(await kubectl.json('get', 'secret', name), 'value')!;
  for (const wanted of ['ghcr.io/kube-vip/kube-vip', 'bindPort: 7443', variables.VSPHERE_SSH_AUTHORIZED_KEY])
    expect(userData).toContain(wanted);
  await leaveHalfMadeMachine(home, kubectl);
  const interrupted = await resuming.signal('SIGINT');
  expect(interrupted.code).toBe(130);
  canary.search(home);

  await home.ok('cluster', 'credentials', 'demo', '--set', `VSPHERE_TLS_THUMBPRINT=${await vcenter.renew()}`);
  const deleted = succeeded(await home.run('--json', 'cluster', 'delete', 'demo', '--yes'));
  expect([await vcsim.vms(), home.clusterNames(), home.processes()]).toEqual([[], [], []]);
  const outputs = [unapproved, preview, killed, interrupted, deleted].flatMap(({ stdout, stderr }) => [stdout, stderr]);
  expect(await canary.findings({ texts: [...outputs, userData] })).toEqual([]);
});

/** What a kill leaves when it falls between the two writes that make a machine. Only its owner's end removes it. */
async function leaveHalfMadeMachine(home: TestHome, kubectl: Kubectl) {
  const { items } = await kubectl.json('get', 'machinesets,vspheremachinetemplates');
  const [{ apiVersion, kind, metadata }, template] = items;
  const machine = {
    apiVersion: template.apiVersion,
    kind: 'VSphereMachine',
    metadata: {
      name: 'demo-half-made',
      labels: { 'cluster.x-k8s.io/cluster-name': 'demo' },
      ownerReferences: [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }],
    },
    spec: template.spec.template.spec,
  };
  await kubectl('create', '--validate=false', '-f', home.file('machine.json', JSON.stringify(machine)));
}
