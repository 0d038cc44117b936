// Moves through a folder, and into a local cluster.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { componentFile } from '../../electron/engine/components/index.ts';
import type { Kube } from '../../shared/node/kube/client.ts';
import { MACHINE } from '../../shared/node/kube/cluster-api.ts';
import { connectWithKubeconfig } from '../../shared/node/kube/load-kubeconfig.ts';
import { isTrue, reference } from '../../shared/node/kube/objects.ts';
import { succeeded } from '../support/command.ts';
import { TestHome } from '../support/home.ts';
import { runInstalledProviders } from '../support/clouds/installed-providers.ts';
import { clusterIn, createMovableCluster, type MovableCluster } from '../support/clouds/movable-cluster.ts';
import { startVcsim, type Vm } from '../support/clouds/vcsim.ts';

/** Pods cannot reach 127.0.0.1 of the workstation, so the loopback interface gets a second address. */
const HOST = '192.0.2.10';
const PATIENT = { timeout: 240_000, interval: 500 };
const LONG = 1_200_000;

const stack = new AsyncDisposableStack();
let demo: MovableCluster;
let itself: Kube;
let vms: Vm[];

beforeAll(async () => {
  const interfaces = JSON.parse(execFileSync('ip', ['-json', 'link'], { encoding: 'utf8' }));
  if (interfaces.some(({ ifname, flags }: any) => ifname !== 'lo' && flags.includes('UP')))
    throw new Error('This test needs a network namespace with loopback alone. Run `npm run test:providers` as root.');
  execFileSync('ip', ['address', 'replace', `${HOST}/32`, 'dev', 'lo']);
  demo = await createMovableCluster(stack, HOST);
  itself = await demo.guest.kube();
  vms = await demo.vcsim.vms();
}, LONG);
afterAll(() => stack.disposeAsync(), LONG);

const move = (...flags: string[]) => demo.home.ok('cluster', 'move', 'demo', ...flags);

async function expectManagedBy(kube: Kube) {
  await expect.poll(async () => isTrue(await clusterIn(kube), 'Available'), PATIENT).toBe(true);
  expect((await kube.list(MACHINE)).items).toHaveLength(vms.length);
  expect(await demo.vcsim.vms()).toEqual(vms);
}

async function clusterctl(...args: string[]) {
  const config = demo.home.file('clusterctl.yaml', 'CLUSTERCTL_DISABLE_VERSIONCHECK: "true"');
  const program = await componentFile('clusterctl', 'bin/clusterctl');
  const env = ['env', 'CLUSTERCTL_DISABLE_VERSIONCHECK=true', `HOME=${demo.home.folder}`];
  return succeeded(await demo.home.spawn([...env, program, `--config=${config}`, ...args]).done);
}

test('through a folder, and back each time', { timeout: LONG }, async () => {
  await using _providers = runInstalledProviders(itself, demo.guest.kubeconfig, demo.home.file('providers'));
  // This leaves the providers installed there, which clusterctl needs.
  await move('--to-self');
  await move('--back');

  const unused = demo.home.file('never imported');
  await move('--to-directory', unused);
  expect((await demo.stored()).spec.paused).toBe(true);
  expect((await demo.home.run('--json', 'cluster', 'move', 'demo', '--back')).result.error.code).toBe('not-confirmed');
  await move('--back', '--yes');
  expect((await demo.stored()).spec.paused).toBeUndefined();

  const folder = demo.home.file('objects');
  const { notes, cluster } = await move('--to-directory', folder);
  expect([cluster.state, notes[0]]).toEqual(['moved', expect.stringContaining('Secrets in clear')]);
  await clusterctl('move', `--from-directory=${folder}`, `--to-kubeconfig=${demo.guest.kubeconfig}`);
  await expectManagedBy(itself);
  for (const name of readdirSync(folder)) {
    const { metadata, ...kind } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    expect(await itself.find(reference(kind, metadata.name, metadata.namespace)), name).toBeDefined();
    expect(statSync(join(folder, name)).mode & 0o777).toBe(0o600);
  }

  // clusterctl works with our installation, and finds nothing to move that we left out.
  const theirs = demo.home.file('theirs');
  mkdirSync(theirs);
  await clusterctl('move', `--to-directory=${theirs}`, `--kubeconfig=${demo.guest.kubeconfig}`, '--namespace=default');
  expect(readdirSync(theirs)).toEqual(readdirSync(folder));

  expect((await move('--back', '--from-kubeconfig', demo.guest.kubeconfig)).cluster.state).toBe('provisioned');
  expect(await demo.vcsim.vms()).toEqual(vms);
});

test('into a local cluster, whose pods then make a machine, and back to nothing', { timeout: LONG }, async () => {
  await demo.home.ok('cluster', 'create', 'hub');
  const kubeconfig = demo.home.inCluster('hub', 'kubeconfig');
  const hub = await connectWithKubeconfig(kubeconfig);
  expect((await move('--to-kubeconfig', kubeconfig)).cluster.cloud.movedTo).toBe('the local cluster "hub"');
  await expectManagedBy(hub);

  const kubectl = demo.home.kubectl('hub');
  await kubectl('scale', 'machinedeployment/demo-md-0', '--replicas=2');
  await expect.poll(async () => (await demo.vcsim.vms()).length, PATIENT).toBe(vms.length + 1);
  await kubectl('scale', 'machinedeployment/demo-md-0', '--replicas=1');
  await expect.poll(() => demo.vcsim.vms(), PATIENT).toEqual(vms);

  expect((await demo.home.run('--json', 'cluster', 'delete', 'hub', '--yes')).result.error.code).toBe('may-cost');
  await move('--back');
  await demo.home.ok('cluster', 'delete', 'hub', '--yes');
  await demo.home.ok('cluster', 'delete', 'demo', '--yes');
  expect(await demo.vcsim.vms()).toEqual([]);
});

test('a create that was killed is deleted from its backup', { timeout: LONG }, async () => {
  await using vcsim = await startVcsim();
  await using home = new TestHome();
  await using other = new TestHome();
  Object.assign(home.env, vcsim.env);
  home.env.SLIPWAY_PASSPHRASE = other.env.SLIPWAY_PASSPHRASE = 'correct horse';
  const answers = JSON.stringify({ version: 1, name: 'half', platform: 'vsphere', variables: vcsim.variables });
  const create = home.start('--json', 'cluster', 'create', '-f', home.file('half.yaml', answers));
  await expect.poll(() => vcsim.vms(), PATIENT).toHaveLength(1);
  await create.signal('SIGKILL');
  await expect.poll(() => home.processes(), PATIENT).toEqual([]);

  await home.ok('cluster', 'backup', 'half', '-o', home.file('half.backup'));
  expect((await other.ok('cluster', 'restore', home.file('half.backup'))).cluster.unfinished).toBe('create');
  await other.ok('cluster', 'delete', 'half', '--yes');
  expect(await vcsim.vms()).toEqual([]);
});
