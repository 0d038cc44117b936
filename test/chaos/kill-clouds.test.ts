// Machines cost money, so every run ends by comparing vCenter's VMs with what the cluster should have.
import { readdirSync } from 'node:fs';
import { afterAll, describe, expect, onTestFailed, test } from 'vitest';
import { commandLineOf, isRunning } from '../support/processes.ts';
import { cloudRuns, type Dice } from './dice.ts';
import { EmulatedCloud } from './emulated-cloud.ts';
import { strike, type Timeline, timelineOf } from './killer.ts';
import { strayFiles } from './leftovers.ts';

const PATIENT = { timeout: 60_000, interval: 500 };

let cloud = await EmulatedCloud.start();
afterAll(() => cloud[Symbol.asyncDispose]());

type Verb = 'create' | 'scale' | 'upgrade' | 'delete';
const timelines: Partial<Record<Verb, Timeline>> = {};

async function kill(verb: Verb, dice: Dice) {
  const start = () => cloud[verb]();
  return strike(start, (timelines[verb] ??= await timelineOf(await start())), dice);
}

async function expectEnded(family: number[]) {
  const left = () => [...family.filter(isRunning).map(commandLineOf), ...cloud.home.processes()];
  await expect.poll(left, PATIENT).toEqual([]);
}

async function expectWhole() {
  const { workers, version } = cloud.wanted;
  const summary = await cloud.summary();
  expect(summary).toMatchObject({ state: 'provisioned', nodes: workers, kubernetesVersion: version });
  expect(summary.unfinished).toBeUndefined();
  const vms = await cloud.vcsim.vms();
  expect(vms).toHaveLength(1 + workers);
  expect(await cloud.nodes()).toEqual(vms.map(({ name, uuid }) => ({ name, uuid, version })));
}

async function deleteAndExpectGone() {
  if (await cloud.summary()) await timelineOf(await cloud.delete());
  expect([await cloud.vcsim.vms(), cloud.home.clusterNames()]).toEqual([[], []]);
}

/** A command that was killed before it wrote anything is given again. */
async function finish() {
  if ((await cloud.summary())?.unfinished) return cloud.resume();
  if (!(await cloud.isAsWanted())) return timelineOf(cloud.again());
  const { result } = await cloud.home.run('--json', 'cluster', 'resume', 'demo');
  expect(result.error.code).toBe('nothing-to-resume');
}

async function killChange(verb: Exclude<Verb, 'delete'>, dice: Dice) {
  await expectEnded(await kill(verb, dice));
  if (dice.fraction('give up') < 0.25) return deleteAndExpectGone();
  const before = await cloud.vcsim.vms();
  await finish();
  await expectWhole();
  if (verb !== 'create') return;
  const uuids = (await cloud.vcsim.vms()).map(({ uuid }) => uuid);
  expect(uuids, 'no VM was made twice').toEqual(expect.arrayContaining(before.map(({ uuid }) => uuid)));
}

async function killDelete(dice: Dice) {
  await expectEnded(await kill('delete', dice));
  const cluster = await cloud.summary();
  if (cluster && !cluster.unfinished) await expectWhole();
  if (cluster?.unfinished && dice.pick('resume', [true, false])) await cloud.resume();
  await deleteAndExpectGone();
}

/** The next run must not inherit a failure. */
async function startAfresh() {
  await using failed = cloud;
  cloud = await EmulatedCloud.start();
  console.log((await failed.home.run('cluster', 'logs', 'demo', '--level', 'warn')).stdout.slice(-6000));
}

describe('after a kill in a cloud, resume or delete finishes', () => {
  for (const dice of cloudRuns()) {
    test(dice.title, async () => {
      onTestFailed(startAfresh, 300_000);
      const verb = dice.operation.replace('cloud ', '') as Verb;
      await (verb === 'delete' ? killDelete(dice) : killChange(verb, dice));
      await expectEnded([]);
      expect([...strayFiles(cloud.home.path), ...readdirSync(cloud.temporary)]).toEqual([]);
    });
  }
});
