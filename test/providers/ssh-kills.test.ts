// Slipway or one of its children is killed at a random moment. The hosts are the same in every run, so each delete
// must also leave them fit for the next create.
import { afterAll, beforeAll, describe, expect, onTestFailed, test } from 'vitest';
import { type Dice, sshRuns } from '../chaos/dice.ts';
import { strike, type Timeline, timelineOf } from '../chaos/killer.ts';
import { strayFiles } from '../chaos/leftovers.ts';
import { type Started, succeeded } from '../support/command.ts';
import { labObstacle } from '../support/machines/lab.ts';
import { PATIENTLY, SshCluster } from '../support/machines/ssh-cluster.ts';
import { commandLineOf, isRunning } from '../support/processes.ts';

type Verb = 'create' | 'scale' | 'delete';

let cluster: SshCluster;
/** What the last command asked for, and that command. */
let workers = 1;
let again: () => Started;
const timelines: Partial<Record<Verb, Timeline>> = {};

async function provideCluster() {
  if (!(await cluster.summary())) succeeded(await (await COMMANDS.create()).done);
}

/** Each first brings about the state that it needs, so it always has work to do. */
const COMMANDS: Record<Verb, () => Promise<Started>> = {
  async create() {
    await deleteAndExpectBare();
    workers = 1;
    return (again = () => cluster.startCreate({ workers }))();
  },
  async scale() {
    await provideCluster();
    workers = workers === 1 ? 2 : 1;
    return (again = () => cluster.start('scale', '--workers', String(workers)))();
  },
  async delete() {
    await provideCluster();
    return cluster.start('delete', '--destroy-storage');
  },
};

async function expectEnded(family: number[]) {
  const left = () => [...family.filter(isRunning).map(commandLineOf), ...cluster.home.processes()];
  await expect.poll(left, PATIENTLY).toEqual([]);
}

/** Every Node is Ready and has one Machine, and a host that is no node is bare. */
async function expectWhole() {
  expect(await cluster.summary()).toMatchObject({ state: 'provisioned', nodes: workers });
  const nodes = await cluster.nodes();
  expect(nodes.map(({ ready }) => ready)).toEqual(Array(1 + workers).fill(true));
  const names = nodes.map(({ name }) => name);
  expect((await cluster.ok('machines')).machines.map(({ node }) => node).toSorted()).toEqual(names);
  expect(await cluster.leftovers(cluster.lab.machines.filter(({ name }) => !names.includes(name)))).toEqual([]);
}

async function deleteAndExpectBare() {
  // A delete that was killed in its last moment leaves no cluster, but a lock that only the next command removes.
  const wasThere = await cluster.summary();
  const { result } = await cluster.start('delete', '--destroy-storage').done;
  expect(result.error?.code, JSON.stringify(result)).toBe(wasThere ? undefined : 'no-such-cluster');
  expect([await cluster.leftovers(), cluster.home.clusterNames()]).toEqual([[], []]);
}

async function finishChange(dice: Dice) {
  if (dice.fraction('give up') < 0.25) return deleteAndExpectBare();
  const summary = await cluster.summary();
  if (summary?.unfinished) await cluster.ok('resume');
  // It was killed before it wrote anything.
  else if (summary?.nodes !== workers) succeeded(await again().done);
  await expectWhole();
}

async function finishDelete(dice: Dice) {
  const summary = await cluster.summary();
  if (summary && !summary.unfinished) await expectWhole();
  if (summary?.unfinished && dice.pick('resume', [true, false])) await cluster.ok('resume');
  await deleteAndExpectBare();
}

/** The next run must not inherit a failure. */
async function startAfresh() {
  await using failed = cluster;
  await failed.explain();
  cluster = await SshCluster.onMachines(3);
}

describe.skipIf(labObstacle())('after a kill on hosts, resume or delete finishes', () => {
  beforeAll(async () => {
    cluster = await SshCluster.onMachines(3);
    for (const verb of ['create', 'scale', 'delete'] as const)
      timelines[verb] = await timelineOf(await COMMANDS[verb]());
  }, 900_000);
  afterAll(() => cluster?.[Symbol.asyncDispose]());

  for (const dice of sshRuns()) {
    test(dice.title, async () => {
      onTestFailed(startAfresh, 300_000);
      const verb = dice.operation.replace('ssh ', '') as Verb;
      await expectEnded(await strike(COMMANDS[verb], timelines[verb]!, dice));
      await (verb === 'delete' ? finishDelete(dice) : finishChange(dice));
      await expectEnded([]);
      expect(strayFiles(cluster.home.path)).toEqual([]);
    });
  }
});
