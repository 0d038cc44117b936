// One cluster from a user's ClusterClass template, through all that can go wrong around it. Each test carries on from the last.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { NODE } from '../../shared/node/kube/objects.ts';
import { watchForCanary } from '../support/clouds/canary.ts';
import { leaksOf } from '../support/clouds/stolen-state.ts';
import { succeeded } from '../support/command.ts';
import type { Guest } from '../support/clouds/guest.ts';
import { startVsphereSite } from '../support/clouds/movable-cluster.ts';
import { TestHome } from '../support/home.ts';
import type { Vcsim } from '../support/clouds/vcsim.ts';

const WRONG_PASSWORD = 'expired7f3a91c2d5e8b604';
const TOKEN_SECRET = `
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
stringData:
  token: \${REGISTRY_TOKEN}
`;
const home = new TestHome();
let vcsim: Vcsim;
let guest: Guest;
let canary: ReturnType<typeof watchForCanary>;
let create: string[];

beforeAll(async () => {
  const site = await startVsphereSite(home);
  ({ vcsim, guest } = site);
  canary = home.afterwards.use(watchForCanary(vcsim.password, WRONG_PASSWORD));
  create = ['--json', 'cluster', 'create', '-f', site.classAnswersFile(TOKEN_SECRET), '--secrets', 'ask'];
  home.env.REGISTRY_TOKEN = 'the first token';
});
afterAll(() => home[Symbol.asyncDispose]());

const summary = async () => (await home.ok('cluster', 'list')).clusters[0];
async function refusal(...args: string[]) {
  const { code, result } = await home.run('--json', 'cluster', ...args);
  return [code, result.error?.code];
}
const rows = ({ role, summary: words, children }: any): string[] => [`${role}: ${words}`, ...children.flatMap(rows)];

test('what the dry run refuses lands on its field, and leaves nothing', async () => {
  const { code, result } = await home.run(...create, '--set', 'CLONE_MODE=photocopy');
  expect([code, result.error], result.error?.message).toMatchObject([
    2,
    { problems: [{ field: 'variables.CLONE_MODE' }] },
  ]);
  expect([home.clusterNames(), home.processes(), await vcsim.vms()]).toEqual([[], [], []]);
});

test('an interrupted create may cost money, so --force does not drop it', async () => {
  const creating = home.start(...create);
  await creating.untilStep('infrastructure');
  const { code, result } = await creating.signal('SIGINT');
  expect([code, result.error.remedy]).toEqual([130, expect.stringContaining('costs money')]);
  rmSync(home.file('template.yaml'));
  delete home.env.VSPHERE_PASSWORD;

  expect(await refusal('delete', 'demo', '--yes', '--force')).toEqual([2, 'may-cost']);
  expect(await refusal('delete', 'demo', '--yes')).toEqual([2, 'secrets-needed']);
  expect(await refusal('scale', 'demo', '--workers', '1')).toEqual([1, 'unfinished']);
  expect(await summary()).toMatchObject({ state: 'interrupted', unfinished: 'create', cloud: { mayCost: true } });
});

test('etcd is sealed under the secrets: a wrong password is refused, and new secrets take the old ones’ place', async () => {
  expect(await leaksOf(home.inCluster('demo'), vcsim.password)).toEqual([]);
  home.env.VSPHERE_PASSWORD = WRONG_PASSWORD;
  expect((await refusal('resume', 'demo'))[1]).toBe('credentials-refused');
  expect((await home.run('cluster', 'credentials', 'demo', '--secrets', 'file')).code).not.toBe(0);

  Object.assign(home.env, vcsim.env, { REGISTRY_TOKEN: 'the second token' });
  guest.boots = false;
  const resuming = home.start('--json', 'cluster', 'resume', 'demo');
  await resuming.untilStep('infrastructure');
  const registry = await home
    .kubectl(home.inCluster('demo', 'system/tmp/kubeconfig'))
    .json('get', 'secret', 'registry');
  expect(atob(registry.data.token)).toBe('the second token');
  await resuming.signal('SIGINT');
  guest.boots = true;
});

test('the provider’s own refusal comes to the top, and only credentials that work replace the old', async () => {
  await home.ok('cluster', 'credentials', 'demo', '--secrets', 'file');
  // As if the saved password had expired.
  const vault = JSON.parse(readFileSync(home.inCluster('demo', 'secrets.json'), 'utf8'));
  vault.plain.VSPHERE_PASSWORD = home.env.VSPHERE_PASSWORD = WRONG_PASSWORD;
  writeFileSync(home.inCluster('demo', 'secrets.json'), JSON.stringify(vault));
  const resuming = home.start('--json', 'cluster', 'resume', 'demo');
  const { trouble } = await resuming.until((event) => event.trouble);
  expect(trouble).toMatchObject({
    message: expect.stringMatching(/login/i),
    remedy: expect.stringContaining('cluster credentials demo'),
  });
  await resuming.signal('SIGINT');
  expect((await home.run('cluster', 'status', 'demo')).stdout).toMatch(/^Trouble: .*login/im);
  expect((await home.run('cluster', 'credentials', 'demo', '--secrets', 'file')).code).not.toBe(0);

  Object.assign(home.env, vcsim.env);
  await home.ok('cluster', 'credentials', 'demo', '--secrets', 'file');
  // What is saved wins over a shell that is set up for something else.
  home.env.VSPHERE_PASSWORD = WRONG_PASSWORD;
  const { cluster } = await home.ok('cluster', 'resume', 'demo');
  expect(cluster).toMatchObject({ state: 'provisioned', nodes: 0, endpoint: `https://${guest.host}:${guest.port}` });
  expect(await vcsim.vms()).toHaveLength(1);
});

test('one pool of a topology is scaled', async () => {
  const { result, events } = succeeded(
    await home.run('--json', 'cluster', 'scale', 'demo', '--workers', '1', '--pool', 'main'),
  );
  expect(result.cluster).toMatchObject({ state: 'provisioned', nodes: 1 });
  expect(rows(events.findLast(({ tree }) => tree).tree)).toEqual([
    'Cluster: Available',
    'Infrastructure: Ready',
    'Control plane: 1 of 1 ready',
    'Machine: Ready, v1.34.3',
    'Workers: 1 of 1 ready',
    'Machine: Ready, v1.34.3',
    'Workers: 0 of 0 ready',
  ]);
  const nodes = (await (await guest.kube()).list(NODE)).items.map(({ metadata }) => metadata.name);
  expect(nodes).toEqual((await vcsim.vms()).map(({ name }) => name));
  expect((await home.ok('cluster', 'status', 'demo')).workloads.nodes).toHaveLength(2);
});

test('what cannot be done to it is refused before anything starts', async () => {
  expect(await refusal('stop', 'demo')).toEqual([2, 'not-local']);
  expect(await refusal('start', 'demo')).toEqual([2, 'not-local']);
  expect(await refusal('resume', 'demo')).toEqual([2, 'nothing-to-resume']);
  expect(await refusal('upgrade', 'demo', '--to', 'v1.36.0')).toEqual([2, 'invalid-answers']);
});

test('a lost etcd does not pass for a deleted cluster, and --abandon only sets the state aside', async () => {
  const etcd = home.inCluster('demo', 'system', 'etcd');
  renameSync(etcd, home.file('etcd'));
  expect(await refusal('delete', 'demo', '--yes')).toEqual([1, 'state-damaged']);
  renameSync(home.file('etcd'), etcd);

  const { setAside, notes } = await home.ok('cluster', 'delete', 'demo', '--yes', '--abandon');
  expect([home.clusterNames(), notes[0]]).toEqual([[], expect.stringContaining('still costs money')]);
  renameSync(setAside, home.inCluster('demo'));
  expect(await vcsim.vms()).toHaveLength(2);
});

test('from that state it is deleted, and no password was ever written down', async () => {
  canary.search(home);
  await home.ok('cluster', 'resume', 'demo');
  expect([await vcsim.vms(), existsSync(home.inCluster('demo')), home.processes()]).toEqual([[], false, []]);
  expect(await canary.findings()).toEqual([]);
});
