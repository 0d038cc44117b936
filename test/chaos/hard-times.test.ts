// One cluster, in a 130-character home and with a `noexec` temporary folder. Each test goes on from the one before.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { renderKubeconfig } from '../../shared/node/kube/kubeconfig.ts';
import { createCa, issue } from '../../electron/engine/system/certificates.ts';
import { ADMIN_GROUP } from '../../electron/engine/system/control-plane.ts';
import { FAULTY_CHARM, writeCharm } from '../support/models/charms.ts';
import { longAgo } from '../support/expired.ts';
import { TestHome } from '../support/home.ts';
import { runPod, toolboxPod } from '../support/pods.ts';
import { commandLineOf, descendantsOf } from '../support/processes.ts';
import { ownTemporaryFolder } from './leftovers.ts';

const PATIENT = { timeout: 180_000, interval: 1000 };
const MIB = 1024 * 1024;

const home = new TestHome();
const HOME = join(home.folder, 'Renée d’Arc ').padEnd(130, 'x');
mkdirSync(HOME);
Object.assign(home, { path: join(HOME, '.local/share/slipway') });
Object.assign(home.env, { HOME, SLIPWAY_HOME: undefined, XDG_DATA_HOME: undefined });
ownTemporaryFolder(home);
home.enter = ['unshare', '--mount', 'sh', '-c', 'mount -t tmpfs -o noexec tmpfs "$TMPDIR" && exec "$@"', 'noexec'];
afterAll(() => home[Symbol.asyncDispose]());

const kubectl = home.kubectl('demo');
const inMachine = (path: string) => home.inCluster('demo', 'machines/default.demo', path);
const MODEL = ['-m', 'shop', '--cluster', 'demo'];

test('create outlasts a child that takes 25 s to start, and an API server that freezes', async () => {
  const create = home.start('--json', 'cluster', 'create', 'demo');
  const pidOf = async (name: string) =>
    (await create.until(({ process }) => process?.name === name && process.pid)).process.pid;
  const slow = await pidOf('cluster-api');
  process.kill(slow, 'SIGSTOP');
  await sleep(25_000);
  process.kill(slow, 'SIGCONT');
  await create.untilStep('infrastructure');
  process.kill(await pidOf('kube-apiserver'), 'SIGSTOP');

  const { result, events } = await create.done;
  expect(result).toMatchObject({ ok: true, cluster: { state: 'running' } });
  const states = events.flatMap(({ process }) => process ?? []);
  expect(states).toContainEqual(expect.objectContaining({ name: 'cluster-api', state: 'healthy', pid: slow }));
  expect(states).toContainEqual(expect.objectContaining({ name: 'kube-apiserver', state: 'healthy', restarts: 1 }));
});

test('a charm is deployed', async () => {
  await home.ok('model', 'add', 'shop', '--cluster', 'demo');
  await home.ok('app', 'deploy', writeCharm(home.file('faulty'), FAULTY_CHARM), ...MODEL);
  expect(await kubectl('get', 'deployment', 'faulty', '-n', 'shop', '--no-headers')).toContain('1/1');
});

test('with the cluster’s own API server frozen, a command keeps its time limit, and the server is replaced', async () => {
  const { pid } = JSON.parse(readFileSync(inMachine('process.json'), 'utf8'));
  process.kill(
    descendantsOf(pid).find((one) => /^\S+kube-apiserver /.test(commandLineOf(one)))!,
    'SIGSTOP',
  );
  const { result } = await home.run('--json', 'model', 'status', 'shop', '--cluster', 'demo', '--timeout', '3s');
  expect(result.error).toMatchObject({ code: 'timeout' });
  const listed = async () => (await home.ok('cluster', 'list')).clusters[0];
  await expect.poll(async () => (await listed()).state, PATIENT).toBe('degraded');
  await expect
    .poll(async () => (await listed()).processes, PATIENT)
    .toContainEqual({ name: 'node/kube-apiserver', state: 'healthy', restarts: 1 });
});

test('a pod’s log is rotated, and the node’s boot log is bounded', async () => {
  const script = `while :; do yes ${'x'.repeat(999)} | head -n 12000; sleep 4; done`;
  await runPod(kubectl, toolboxPod('chatty', script));
  const pods = inMachine('sandbox/root/var/log/pods');
  const folder = join(
    pods,
    readdirSync(pods).find((name) => name.includes('chatty'))!,
    'chatty',
  );
  const seen = new Set<string>();
  const rotations = () => {
    const names = readdirSync(folder).filter((name) => !name.endsWith('.tmp'));
    for (const name of names) seen.add(name.replace('.gz', ''));
    return seen.size - 1;
  };
  await expect.poll(rotations, PATIENT).toBeGreaterThan(5);
  await expect.poll(() => readdirSync(folder).length, PATIENT).toBeLessThanOrEqual(5);
  await kubectl('delete', 'pod', 'chatty');

  appendFileSync(inMachine('boot.log'), Buffer.alloc(2 * MIB));
  await expect.poll(() => statSync(inMachine('boot.log')).size, PATIENT).toBeLessThan(MIB);
});

test('expired certificates are named, and a start renews them', async () => {
  const server = (await home.ok('cluster', 'list')).clusters[0].endpoint;
  const keys = JSON.parse(readFileSync(inMachine('keys.json'), 'utf8'));
  const authority = await longAgo(() => createCa('slipway-demo', keys.authority.key));
  const admin = await longAgo(() => issue(authority, { name: 'admin', group: ADMIN_GROUP }));
  writeFileSync(
    home.inCluster('demo', 'kubeconfig'),
    renderKubeconfig('demo', { server, ca: authority.cert, ...admin }),
  );
  expect((await home.run('--json', 'model', 'list', '--cluster', 'demo')).result.error).toMatchObject({
    message: expect.stringContaining('certificate expired on'),
    remedy: expect.stringContaining('cluster start'),
  });

  await home.ok('cluster', 'stop', 'demo');
  writeFileSync(inMachine('keys.json'), JSON.stringify({ ...keys, authority, admin }));
  await home.ok('cluster', 'start', 'demo');
  expect((await home.run('cluster', 'logs', 'demo', '--grep', 'DNS does not answer')).stdout).toBe('');
  await home.ok('app', 'config', 'faulty', 'size=2', ...MODEL);
  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect([home.clusterNames(), home.processes()]).toEqual([[], []]);
});
