// One cluster with a sidecar and a podspec charm, to which things happen. Each test goes on from the one before.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sendSignal } from '../../shared/node/process/signals.ts';
import { TestHome } from '../support/home.ts';
import { FAULTY_CHARM, writeCharm } from '../support/models/charms.ts';
import { plainCharm, statusesIn } from '../support/models/status-charms.ts';
import { commandLineOf, descendantsOf } from '../support/processes.ts';

const PATIENT = { timeout: 120_000, interval: 500 };
const MODEL = ['-m', 'shop', '--cluster', 'demo'];
const WELL = { plain: 'active', 'plain/0': 'active idle', faulty: 'active', 'faulty/0': 'active idle' };

const home = new TestHome();
const kubectl = home.kubectl('demo');
const view = () => home.ok('model', 'status', 'shop', '--cluster', 'demo');
const statuses = async () => statusesIn(await view());
const leader = (): number =>
  JSON.parse(readFileSync(home.inCluster('demo', 'machines/default.demo/process.json'), 'utf8')).pid;
const program = (name: string) =>
  descendantsOf(leader()).find((one) => commandLineOf(one).split(' ')[0].endsWith(name))!;

/** A deploy that waits for a pod, and would take the application away again if it failed. */
async function stalledDeploy(name: string, ...args: string[]) {
  const run = home.start('--json', 'app', 'deploy', plainCharm(home), name, ...MODEL, ...args);
  await run.until(({ step }) => step?.waitingFor?.includes('a node for'));
  return run;
}

beforeAll(async () => {
  await home.ok('cluster', 'create', 'demo');
  await home.ok('model', 'add', 'shop', '--cluster', 'demo');
  const charms = [plainCharm(home), writeCharm(home.file('faulty'), FAULTY_CHARM)];
  await Promise.all(charms.map((charm) => home.ok('app', 'deploy', charm, ...MODEL)));
  expect(await statuses()).toEqual(WELL);
});
afterAll(() => home[Symbol.asyncDispose]());

test('after the cluster is killed and started, nothing is active before its container runs again', async () => {
  for (const pid of [leader(), ...descendantsOf(leader())]) sendSignal(pid, 'SIGKILL');
  const stopped = await home.ok('cluster', 'status', 'demo');
  expect([stopped.cluster.state, stopped.lastRun.tree.summary]).toEqual(['stopped', 'Unknown']);

  const start = home.start('--json', 'cluster', 'start', 'demo');
  await start.untilStep('nodes');
  const seen = new Set<string>();
  const look = async () => {
    const now = await statuses();
    const { items } = await kubectl.json('get', 'pods', '-n', 'shop');
    for (const name of ['plain', 'faulty'].filter((one) => now[one] === 'active'))
      for (const { metadata, status } of items.filter((pod: any) => pod.metadata.name.startsWith(name)))
        if (status.containerStatuses[0].restartCount === 0) seen.add(`${metadata.name} is dead`);
    seen.add(now.plain);
    return now;
  };
  await expect.poll(look, { ...PATIENT, interval: 50 }).toEqual(WELL);
  expect([...seen].filter((one) => one.endsWith('dead'))).toEqual([]);
  expect(seen.size).toBeGreaterThan(1);
  expect((await start.done).code).toBe(0);
});

test('while the node is not ready, nothing on it is known', async () => {
  const kubelet = program('/kubelet');
  process.kill(kubelet, 'SIGSTOP');
  try {
    // As the node controller does after a minute, by when the supervisor would have replaced the kubelet.
    const status = { conditions: [{ type: 'Ready', status: 'Unknown' }] };
    await kubectl('patch', 'node', 'demo-node', '--subresource=status', '-p', JSON.stringify({ status }));
    expect(await statuses()).toEqual({
      plain: 'unknown',
      'plain/0': 'unknown lost',
      faulty: 'unknown',
      'faulty/0': 'unknown lost',
    });
    const { workloads } = await home.ok('cluster', 'status', 'demo');
    expect(new Set(workloads.pods.map((pod: any) => pod.status))).toEqual(new Set(['Unknown']));
  } finally {
    process.kill(kubelet, 'SIGCONT');
  }
  await expect.poll(statuses, PATIENT).toEqual(WELL);
});

test('with its pods drained, nothing is active', async () => {
  await kubectl('drain', 'demo-node', '--grace-period=1', '--delete-emptydir-data');
  expect(await statuses()).toEqual({
    plain: 'waiting',
    'plain/0': 'waiting lost',
    faulty: 'waiting',
    'faulty/0': 'waiting lost',
  });
  expect((await view()).model.ready).toBe(false);
  await kubectl('uncordon', 'demo-node');
  await expect.poll(statuses, PATIENT).toEqual(WELL);
  await expect.poll(async () => (await view()).model.ready, PATIENT).toBe(true);
  await kubectl('cordon', 'demo-node');
});

test('with the API server frozen, a run gives up its rollback at its time limit', async () => {
  const run = await stalledDeploy('first', '--timeout', '10s');
  const server = program('/kube-apiserver');
  process.kill(server, 'SIGSTOP');
  // The supervisor would replace the server after a minute, and so let a rollback that waits for it succeed.
  const { result, events } = await run.done.finally(() => process.kill(server, 'SIGCONT'));
  expect(result.error.code).toBe('timeout');
  expect(events).toContainEqual({ type: 'note', text: expect.stringMatching(/Could not undo.*does not answer/) });
});

test('a run says that its cluster is stopped, or deleted', async () => {
  const stopped = await stalledDeploy('second');
  await home.ok('cluster', 'stop', 'demo');
  expect((await stopped.done).result.error.code).toBe('cluster-stopped');

  await home.ok('cluster', 'start', 'demo');
  await expect.poll(statuses, PATIENT).toMatchObject(WELL);
  await expect.poll(async () => (await view()).model.ready, PATIENT).toBe(true);
  const deleted = await stalledDeploy('third');
  await home.ok('cluster', 'delete', 'demo', '--yes');
  expect((await deleted.done).result.error.code).toBe('cluster-deleted');
});
