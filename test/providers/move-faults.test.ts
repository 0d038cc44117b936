// One cluster goes to another API server through a failure at every stage, comes back, and is deleted from a backup.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import {
  CRD,
  INVENTORY_CRD,
  inventoryEntry,
  PROVIDER,
} from '../../electron/engine/clusters/operations/move/install/inventory.ts';
import type { Kube } from '../../shared/node/kube/client.ts';
import { MACHINE } from '../../shared/node/kube/cluster-api.ts';
import { connectWithKubeconfig } from '../../shared/node/kube/load-kubeconfig.ts';
import { CLUSTER_ROLE, DEPLOYMENT, isTrue, reference, SECRET } from '../../shared/node/kube/objects.ts';
import { formsOf, watchForCanary } from '../support/clouds/canary.ts';
import type { Started } from '../support/command.ts';
import { TestHome } from '../support/home.ts';
import { runInstalledProviders } from '../support/clouds/installed-providers.ts';
import { clusterIn, createMovableCluster, type MovableCluster } from '../support/clouds/movable-cluster.ts';
import { startFaultyRelay } from '../support/relays.ts';
import type { Vm } from '../support/clouds/vcsim.ts';

const CLUSTER_PATH = /\/namespaces\/default\/clusters\/demo$/;
const MACHINES_PATH = /\/namespaces\/default\/machines\?/;
const REFUSED = '/apis/refused';
const PATIENT = { timeout: 120_000 };

const stack = new AsyncDisposableStack();
let demo: MovableCluster;
let target: Kube;
let relay: Awaited<ReturnType<typeof startFaultyRelay>>;
let kubeconfig: string;
let vms: Vm[];
let canary: ReturnType<typeof watchForCanary>;

beforeAll(async () => {
  demo = await createMovableCluster(stack);
  canary = stack.use(watchForCanary(demo.vcsim.password));
  vms = await demo.vcsim.vms();
  target = await demo.guest.kube();
  relay = stack.use(await startFaultyRelay(target));
  const config = {
    clusters: [{ name: 'hub', cluster: { server: `http://${relay.address}` } }],
    contexts: [{ name: 'hub', context: { cluster: 'hub' } }],
  };
  kubeconfig = demo.home.file('hub.yaml', JSON.stringify(config));
}, 600_000);
afterAll(() => stack.disposeAsync());
afterEach(() => void (relay.faults.before = relay.faults.loseAnswer = undefined));

const start = (...args: string[]) => demo.home.start('--json', 'cluster', ...args);
const moveOut = () => start('move', 'demo', '--to-kubeconfig', kubeconfig, '--context', 'hub').done;
const resume = () => start('resume', 'demo');
const machines = async () => (await target.list<any>(MACHINE)).items;
const live = async () => clusterIn(await connectWithKubeconfig(demo.home.inCluster('demo', 'system/tmp/kubeconfig')));

const isReleased = () =>
  JSON.parse(readFileSync(demo.home.inCluster('demo', 'move.json'), 'utf8')).stage === 'released';

/** Sees each such request to the target before it is sent. */
function on(method: string, path: RegExp, act: () => string | undefined | Promise<string | undefined>) {
  relay.faults.before = (asked, url) => (asked === method && path.test(url) ? act() : undefined);
}

/** The request never arrives. */
async function kill(run: Started) {
  await run.signal('SIGKILL');
  await expect.poll(() => demo.home.processes().filter((line) => line.includes('/system/')), PATIENT).toEqual([]);
  return REFUSED;
}

async function expectUndone() {
  expect(await clusterIn(target)).toBeUndefined();
  expect(await machines()).toEqual([]);
  expect(await target.find(reference(SECRET, 'demo-ca', 'default'))).toBeUndefined();
  expect((await demo.stored()).spec.paused).toBeUndefined();
  expect(await demo.summary()).toMatchObject({ unfinished: 'move' });
}

describe('a move that is refused changes nothing', () => {
  async function expectRefusal(message: RegExp) {
    const { code, result } = await moveOut();
    expect([code, result.error.message]).toEqual([2, expect.stringMatching(message)]);
    expect(await demo.summary()).toMatchObject({ state: 'provisioned' });
  }

  test.each([
    [[], /exactly one/],
    [['--to-self', '--back'], /exactly one/],
    [['--to-self', '--context', 'hub'], /--context goes with/],
    [['--back'], /has not been moved/],
    [['--to-directory', import.meta.dirname], /not empty/],
  ])('%j', async (flags, message) => {
    const { code, result } = await start('move', 'demo', ...flags).done;
    expect([code, result.error.message]).toEqual([2, expect.stringMatching(message)]);
  });

  test('an installation that clusterctl does not know of', async () => {
    const role = reference(CLUSTER_ROLE, 'capv-manager-role');
    await target.create(role);
    await expectRefusal(/capv-manager-role.*does not list infrastructure-vsphere/);
    await target.delete(role);
  });

  test('an older provider', async () => {
    const entry = inventoryEntry('cluster-api', 'default', 'v1.12.0');
    await target.create(INVENTORY_CRD);
    await expect.poll(() => target.apply(entry), PATIENT).toBeTruthy();
    await expectRefusal(/has cluster-api v1.12.0, and this cluster needs v1.13/);
    await target.delete(entry);
    expect(
      (await target.list(CRD)).items.filter(({ metadata }) => metadata.name.endsWith('s.cluster.x-k8s.io')),
    ).toEqual([]);
  });
});

describe('a move that fails', () => {
  test('while it installs the providers has not paused the cluster', async () => {
    stack.use(runInstalledProviders(target, demo.guest.kubeconfig, demo.home.file('providers')));
    on('PATCH', /deployments\/capv-controller-manager/, () => REFUSED);
    expect((await moveOut()).result.error).toMatchObject({ step: 'Set up the providers there', code: 'api-refused' });
    expect((await target.list(PROVIDER)).items).toHaveLength(3);
    await expectUndone();
  });

  test('and is unfinished refuses a delete and a backup', async () => {
    const passphrase = demo.home.file('passphrase', 'long enough');
    for (const args of [
      ['delete', 'demo', '--yes'],
      ['backup', 'demo', '-o', demo.home.file('no'), '--passphrase-file', passphrase],
    ])
      expect((await start(...args).done).result.error.code).toBe('unfinished');
  });

  test('by Ctrl-C at the pause unpauses it', async () => {
    const run = resume();
    await run.until(({ step }) => step?.id === 'pause' && /to rest|notice the pause/.test(step.waitingFor));
    expect((await run.signal('SIGINT')).code).toBe(130);
    await expectUndone();
  });

  test('by kill -9 in the copy leaves only a paused copy', async () => {
    const run = resume();
    on('POST', MACHINES_PATH, () => kill(run));
    await run.done;
    expect((await clusterIn(target)).spec.paused).toBe(true);
    expect(await demo.summary()).toMatchObject({ state: 'interrupted', unfinished: 'move' });
  });

  test('by a refusal to unpause removes the whole copy, and no machine', async () => {
    let copied: unknown[] = [];
    on('PATCH', CLUSTER_PATH, async () => {
      if (copied.length > 0 || !isReleased()) return undefined;
      copied = await machines();
      return REFUSED;
    });
    const { error } = (await resume().done).result;
    expect(error.step, error.message).toBe('Switch to the new manager');
    expect(copied).toHaveLength(2);
    await expectUndone();
    expect(await demo.vcsim.vms()).toEqual(vms);
  });

  test('by kill -9 at the switch has paused the original first', async () => {
    const run = resume();
    let original: any;
    on('PATCH', CLUSTER_PATH, async () => {
      if (!isReleased()) return undefined;
      original = await live();
      return kill(run);
    });
    await run.done;
    expect(original.spec.paused).toBe(true);
    expect((await clusterIn(target)).spec.paused).toBe(true);
  });

  test('after the switch never starts the system again, and is not undone blindly', async () => {
    let lost = 0;
    relay.faults.loseAnswer = (method, path) => method === 'PATCH' && CLUSTER_PATH.test(path) && lost++ === 0;
    on('GET', /clusters\?.*demo/, () => run.signal('SIGINT').then(() => undefined));
    const run = resume();
    const { code, events } = await run.done;
    expect([code, lost]).toEqual([130, 2]);
    expect(events.filter(({ type }) => type === 'process')).toEqual([]);
    expect((await clusterIn(target)).spec.paused).toBeUndefined();

    on('GET', /./, () => REFUSED);
    expect((await start('move', 'demo', '--back').done).result.error.code).toBe('manager-unknown');
  });

  test('is finished by resume, and the new manager has the same machines', async () => {
    const { cluster } = await demo.home.ok('cluster', 'resume', 'demo');
    expect(cluster).toMatchObject({ state: 'moved', cloud: { movedTo: expect.stringContaining(relay.address) } });
    expect(existsSync(demo.home.inCluster('demo', 'system'))).toBe(false);
    await expect.poll(async () => isTrue(await clusterIn(target), 'Available'), PATIENT).toBe(true);
    expect(await demo.vcsim.vms()).toEqual(vms);
    const images = (await target.list<any>({ ...DEPLOYMENT, labelSelector: 'clusterctl.cluster.x-k8s.io' })).items.map(
      ({ spec }) => spec.template.spec.containers[0].image,
    );
    expect(images).toEqual(Array(4).fill(expect.stringMatching(/^registry\.k8s\.io\/.+:v\d/)));
  });
});

test('a moved cluster is not changed from here', async () => {
  for (const args of [
    ['delete', '--yes'],
    ['scale', '--workers', '3'],
    ['move', '--to-self'],
  ])
    expect((await start(...args, 'demo').done).result.error).toMatchObject({
      code: 'moved',
      remedy: expect.stringContaining('--back'),
    });
  expect(await demo.home.ok('cluster', 'kubeconfig', 'demo')).toMatchObject({ ok: true });
});

test('it comes back, also through kill -9 while the other cluster lets go', async () => {
  const run = start('move', 'demo', '--back');
  on('DELETE', /machinesets/, () => kill(run));
  await run.done;
  expect((await clusterIn(target)).spec.paused).toBe(true);
  relay.faults.before = undefined;
  expect((await demo.home.ok('cluster', 'resume', 'demo')).cluster.state).toBe('provisioned');
  expect(await clusterIn(target)).toBeUndefined();
  expect(await machines()).toEqual([]);
  expect(await demo.vcsim.vms()).toEqual(vms);
  expect(await canary.findings({ home: demo.home })).toEqual([]);
});

test('another workstation deletes it from a backup', async () => {
  const file = demo.home.file('demo.backup');
  await demo.home.ok(
    'cluster',
    'backup',
    'demo',
    '-o',
    file,
    '--passphrase-file',
    demo.home.file('passphrase', '\uFEFFa long passé phrase\r\n'),
  );
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(formsOf(demo.vcsim.password).filter((form) => readFileSync(file).includes(form))).toEqual([]);

  await using other = new TestHome();
  other.env.SLIPWAY_PASSPHRASE = 'a long passé phrase';
  const { cluster, notes } = await other.ok('cluster', 'restore', file);
  expect(cluster.state).toBe('provisioned');
  expect(notes.join()).toMatch(/one workstation only/);
  expect(await other.kubectl('demo')('get', 'nodes', '-o', 'name')).toContain(vms[0].name);
  await other.ok('cluster', 'delete', 'demo', '--yes');
  expect(await demo.vcsim.vms()).toEqual([]);
});
