// Upstream's own templates and ours before the real CRDs, webhooks and controllers, with vcsim for a vCenter.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { problemsOf } from '../../../electron/engine/answers/problems.ts';
import { componentFile } from '../../../electron/engine/components/index.ts';
import { CLUSTER } from '../../../shared/node/kube/cluster-api.ts';
import { conditionOf, reference, SECRET, textIn } from '../../../shared/node/kube/objects.ts';
import { platformNamed } from '../../../electron/engine/platforms/index.ts';
import { System } from '../../../electron/engine/system/system.ts';
import { dryRun } from '../../../electron/engine/answers/dry-run.ts';
import type { Answers } from '../../../shared/common/answers.ts';
import { TestHome } from '../../support/home.ts';
import { startVcsim } from '../../support/clouds/vcsim.ts';

const NEVER = new AbortController().signal;
const PATIENT = { timeout: 240_000, interval: 500 };
const home = new TestHome();
const vsphere = platformNamed('vsphere');
let vcsim: Awaited<ReturnType<typeof startVcsim>>;
let system: System;

beforeAll(async () => {
  vcsim = home.afterwards.use(await startVcsim({ password: "it's: #1 a$b$&c" }));
  const folder = join(home.path, 'system');
  const controllers = await vsphere.controllers({ folder, purpose: 'build' });
  system = new System({ folder, controllers, log: () => {}, health: () => {}, onFailure: () => {} });
  await system.run(NEVER);
});
afterAll(async () => {
  await system?.teardown();
  await home[Symbol.asyncDispose]();
});

const upstream = async (name: string) =>
  readFileSync(await componentFile('addons', `vsphere/templates/${name}`), 'utf8');
const FOR_UPSTREAM = {
  VSPHERE_FOLDER: '/DC0/vm',
  VSPHERE_SSH_AUTHORIZED_KEY: "ssh-ed25519 AAAA it's-a$b$&c",
  VSPHERE_STORAGE_POLICY: 'vSAN Default Storage Policy',
};

function answersFor(name: string, variables: Record<string, string>, template?: string): Answers {
  const all = { ...vcsim.variables, ...vcsim.env, ...(template && FOR_UPSTREAM), ...variables };
  return { ...vsphere.info.defaults, kubernetesVersion: 'v1.34.3', name, template, variables: all };
}

const refusals = async (answers: Answers) => dryRun(system.client, answers, await vsphere.manifests(answers), NEVER);
const fields = async (answers: Answers) => (await refusals(answers)).map(({ field }) => field);

async function create(answers: Answers) {
  expect(await problemsOf(answers)).toEqual([]);
  expect(await refusals(answers)).toEqual([]);
  expect(await system.client.find(reference(CLUSTER, answers.name, 'default'))).toBeUndefined();
  for (const object of await vsphere.manifests(answers)) await system.client.apply(object);
}

async function bootstrapData(cluster: string) {
  const { items } = await system.client.list({ ...SECRET, labelSelector: `cluster.x-k8s.io/cluster-name=${cluster}` });
  return items.find((secret) => textIn(secret, 'format'));
}

test.concurrent("upstream's Ignition template gives a machine Ignition to boot from", async () => {
  await create(answersFor('flatcar', {}, home.file('ignition.yaml', await upstream('cluster-template-ignition.yaml'))));
  await expect.poll(() => bootstrapData('flatcar'), PATIENT).toBeDefined();
  const secret = await bootstrapData('flatcar');
  expect(textIn(secret, 'format')).toBe('ignition');
  const { passwd, storage } = JSON.parse(textIn(secret, 'value')!);
  expect(passwd.users[0].sshAuthorizedKeys).toEqual([FOR_UPSTREAM.VSPHERE_SSH_AUTHORIZED_KEY]);
  expect(decodeURIComponent(JSON.stringify(storage))).toContain('"${COREOS_CUSTOM_HOSTNAME}"');
});

test.concurrent(
  "upstream's ClusterClass is found beside its template, checks its variables and makes machines",
  async () => {
    // Upstream gives the workers an empty list of files, which the pinned kubeadm CRD refuses.
    const emptyFiles = /(?<=path: \/spec\/template\/spec\/files\s+value: )\[\]/;
    const clusterClass = await upstream('clusterclass-template.yaml');
    expect(clusterClass).toMatch(emptyFiles);
    home.file('clusterclass-template.yaml', clusterClass.replace(emptyFiles, '[{path: /etc/motd, content: hello}]'));
    const template = home.file('topology.yaml', await upstream('cluster-template-topology.yaml'));
    const answers = (more = {}) =>
      answersFor(
        'classy',
        { CLUSTER_CLASS_NAME: 'quick', VSPHERE_SSH_AUTHORIZED_KEY: 'ssh-ed25519 AAAA a$b$&c', ...more },
        template,
      );
    expect(await problemsOf(answers(FOR_UPSTREAM))).toEqual([
      { field: 'variables.VSPHERE_SSH_AUTHORIZED_KEY', message: expect.stringContaining('{{ .sshKey }}') },
    ]);
    expect(await refusals(answers({ CONTROL_PLANE_ENDPOINT_PORT: 'high' }))).toEqual([
      { field: 'variables.CONTROL_PLANE_ENDPOINT_PORT', message: expect.stringContaining('integer') },
    ]);

    await create(answers());
    const topology = async () =>
      conditionOf(await system.client.find(reference(CLUSTER, 'classy', 'default')), 'TopologyReconciled');
    await expect.poll(topology, PATIENT).toEqual(expect.objectContaining({ status: 'True' }));
    await expect.poll(() => bootstrapData('classy'), PATIENT).toBeDefined();
    const { items } = await system.client.list<any>({
      ...CLUSTER,
      kind: 'MachineDeployment',
      labelSelector: 'cluster.x-k8s.io/cluster-name=classy',
    });
    expect(items.map(({ spec }) => spec.replicas)).toEqual([2]);
  },
);

test("a refusal of someone's template lands on the variable behind it, among others of the same value", async () => {
  const text = (await upstream('cluster-template.yaml')).replaceAll('numCPUs: 2', 'numCPUs: ${CPUS:=2}');
  const answers = (more: Record<string, string>) => answersFor('theirs', more, home.file('theirs.yaml', text));
  expect(await refusals(answers({ VSPHERE_STORAGE_POLICY: '' }))).toEqual([
    { field: 'variables.VSPHERE_STORAGE_POLICY', message: expect.stringContaining('storagePolicyName') },
  ]);
  expect(await fields(answers({ CPUS: '0123', VSPHERE_FOLDER: '0123' }))).toEqual(['variables.CPUS']);
  expect(await fields(answers({ CONTROL_PLANE_ENDPOINT_PORT: '70000' }))).toEqual([
    'variables.CONTROL_PLANE_ENDPOINT_PORT',
  ]);
});

test('a fault of the template itself lands on the template', async () => {
  const text = (await upstream('cluster-template.yaml')).replaceAll('numCPUs:', 'numCpus:');
  const stranger = '\n---\napiVersion: example.test/v1\nkind: Stranger\nmetadata: {name: one}\n';
  expect(await refusals(answersFor('typo', {}, home.file('typo.yaml', text + stranger)))).toEqual([
    { field: 'template', message: expect.stringMatching(/VSphereMachineTemplate.*numCpus/) },
    { field: 'template', message: expect.stringMatching(/Stranger.*example\.test/) },
  ]);
});

test('a refusal of our own template lands on its answer, be it from a schema or a webhook', async () => {
  expect(await fields(answersFor('ours', {}))).toEqual([]);
  expect(await fields(answersFor('ours', { VSPHERE_DATASTORE: 'x'.repeat(3000) }))).toEqual([
    'variables.VSPHERE_DATASTORE',
  ]);
  expect(await fields(answersFor('ours', { SERVICE_CIDR: '10.96.0.0/99' }))).toEqual(['variables.SERVICE_CIDR']);
  expect(await fields({ ...answersFor('ours', {}), controlPlanes: 2 })).toEqual(['controlPlanes']);
});
