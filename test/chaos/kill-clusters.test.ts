// A create's cluster is the next delete's, so that few are made only to be deleted.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { afterAll, describe, expect, onTestFailed, test } from 'vitest';
import { LOCAL_INFO } from '../../electron/engine/platforms/local/questions.ts';
import { Workstation } from '../e2e/workstation.ts';
import { commandLineOf, isRunning } from '../support/processes.ts';
import { provideScreen } from '../support/virtual-screen.ts';
import { type Dice, runsOf } from './dice.ts';
import { strike, type Timeline, timelineOf } from './killer.ts';
import { ownTemporaryFolder, strayFiles } from './leftovers.ts';
import { openWindow, WindowRun } from './window-run.ts';

const PATIENT = { timeout: 60_000, interval: 500 };
const CREATE = ['cluster', 'create', 'demo', '--set', 'POD_CIDR=10.99.0.0/16', '--timeout', '4m'];
const ANSWERS = { ...LOCAL_INFO.defaults, name: 'demo', variables: { POD_CIDR: '10.99.0.0/16' } };
const DELETE = ['cluster', 'delete', 'demo', '--yes', '--timeout', '4m'];
const RESUME = ['cluster', 'resume', 'demo', '--timeout', '4m'];
const ONE_OF_EACH = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubelet', 'containerd'];

const screen = await provideScreen();
afterAll(() => screen?.[Symbol.dispose]());

let home = new Workstation();
let temporary = ownTemporaryFolder(home);
let timelines: Record<string, Timeline> | undefined;
afterAll(() => home[Symbol.asyncDispose]());

const listed = async () => (await home.ok('cluster', 'list')).clusters[0];
const programs = () => home.processes().map((line) => basename(line.split(' ')[0]));

async function expectRunning() {
  await expect.poll(async () => (await listed())?.state, PATIENT).toBe('running');
  const objects = async () => (await home.kubectl('demo').json('get', 'nodes,pods', '--all-namespaces')).items;
  const dns = { metadata: { namespace: 'kube-system' }, status: { podIP: expect.stringMatching(/^10\.99\./) } };
  await expect.poll(objects, PATIENT).toMatchObject([{ metadata: { name: 'demo-node' } }, dns]);
  expect(readdirSync(home.inCluster('demo', 'machines'))).toEqual(['default.demo']);
  const running = programs().filter((name) => [...ONE_OF_EACH, 'manager', 'cluster-api'].includes(name));
  expect(running.toSorted()).toEqual(ONE_OF_EACH.toSorted());
  expect(home.processes().filter((line) => line.includes('local-provider'))).toEqual([]);
}

async function expectGone(family: number[]) {
  await expect.poll(() => [...family.filter(isRunning).map(commandLineOf), ...home.processes()], PATIENT).toEqual([]);
  expect(home.clusterNames()).toEqual([]);
}

/** A delete that was killed in its last moment has nothing left to be found by. */
async function deleteWhateverIsThere() {
  const { result } = await home.run('--json', ...DELETE);
  if (result.error?.code !== 'no-such-cluster') expect(result).toMatchObject({ ok: true });
}

async function killCreate(dice: Dice) {
  const start = async () => {
    if (await listed()) await home.ok(...DELETE);
    return dice.isInWindow
      ? WindowRun.start(home, 'run.start', { request: { operation: 'create', answers: ANSWERS } })
      : home.start('--json', ...CREATE);
  };
  const family = await strike(start, timelines!.create, dice);
  if (dice.fraction('give up') < 0.25) {
    await deleteWhateverIsThere();
    return expectGone(family);
  }
  await home.ok(...((await listed()) ? RESUME : CREATE));
  await expectRunning();
}

async function killDelete(dice: Dice) {
  const start = async () => {
    if (!(await listed())) await home.ok(...CREATE);
    return dice.isInWindow
      ? WindowRun.start(home, 'run.start', { request: { operation: 'delete', name: 'demo' } })
      : home.start('--json', ...DELETE);
  };
  const family = await strike(start, timelines!.delete, dice);
  const cluster = await listed();
  if (cluster && !cluster.unfinished) await expectRunning();
  if (cluster?.unfinished && dice.pick('resume', [true, false])) await home.ok(...RESUME);
  else await deleteWhateverIsThere();
  await expectGone(family);
}

/** The next run must not inherit a failure. */
async function startAfresh() {
  const failed = home;
  temporary = ownTemporaryFolder((home = new Workstation()));
  await using _failed = failed;
  console.log((await failed.run('cluster', 'logs', 'demo', '--level', 'warn')).stdout.slice(-6000));
}

describe('after a kill, resume or delete finishes', () => {
  for (const dice of runsOf('create', 'delete')) {
    test(dice.title, async () => {
      onTestFailed(startAfresh, 300_000);
      timelines ??= {
        create: await timelineOf(home.start('--json', ...CREATE)),
        delete: await timelineOf(home.start('--json', ...DELETE)),
      };
      await (dice.operation === 'create' ? killCreate(dice) : killDelete(dice));
      if (dice.isInWindow) await (await openWindow(home)).app.close();
      expect([...strayFiles(home.path), ...readdirSync(temporary)]).toEqual([]);
    });
  }
});
