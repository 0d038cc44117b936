// The example charms on a warm `local` cluster: deploys, a change over a relation, and an idle operator's memory.
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readProc } from '../../shared/node/os/proc.ts';
import { pollUntil } from '../../shared/node/async/wait.ts';
import type { HookRun } from '../../shared/common/models/records.ts';
import { CHECKOUT } from '../support/home.ts';
import { TestModel } from '../support/models/model.ts';
import { commandLineOf, pidsTouching } from '../support/processes.ts';
import { measured, type Measurement, medianOf, ROUNDS, secondsFor } from './measurement.ts';

const IDLE_MS = 30_000;

async function deploy(model: TestModel, charm: string, count: number) {
  const { units } = await model.app('deploy', join(CHECKOUT, 'assets/charms', charm), charm, '-n', String(count));
  if (units.filter(({ status }: { status: string }) => status === 'active').length !== count)
    throw new Error(`Not every unit is active: ${JSON.stringify(units)}`);
}

async function deployTimes(model: TestModel, charm: string, count: number) {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    samples.push(await secondsFor(() => deploy(model, charm, count)));
    await model.app('remove', charm, '--yes');
  }
  return samples;
}

/** From the last moment of the command that sets a value, so its commit counts, to the start of the other side's hook. */
async function relationDelay(model: TestModel, relation: number, value: number) {
  const script = `relation-set -r ${relation} round=${value} && python3 -c 'import time; print(time.time() * 1000)'`;
  const setAt = Number((await model.app('exec', 'db/0', '--', 'sh', '-c', script)).stdout);
  const heard = async () => {
    const history: HookRun[] = (await model.status('web.unit-0')).history;
    return history.find(({ name, startedAt }) => name === 'database-relation-changed' && startedAt > setAt);
  };
  return ((await pollUntil(heard, AbortSignal.timeout(60_000), 500)).startedAt - setAt) / 1000;
}

export async function benchCharms(): Promise<Measurement[]> {
  await using model = new TestModel();
  await model.create();
  const one = medianOf('sidecar charm: deploy to active, one unit', 's', await deployTimes(model, 'web', 1), 15);
  const ten = medianOf('sidecar charm: deploy to active, ten units', 's', await deployTimes(model, 'web', 10));

  await deploy(model, 'db', 1);
  await deploy(model, 'web', 1);
  const { relation } = await model.app('relate', 'web', 'db');
  const delays: number[] = [];
  for (let round = 0; round < ROUNDS; round++) delays.push(await relationDelay(model, relation.id, round));
  return [
    one,
    ten,
    measured('sidecar charm: ten units against one', '×', ten.value / one.value, 10),
    medianOf("relation: a change to the start of the other side's hook", 's', delays, 1),
  ];
}

export async function benchDeploy(): Promise<Measurement[]> {
  await using model = new TestModel();
  await model.create();
  const one = medianOf('app: deploy to active, one unit', 's', await deployTimes(model, 'hello', 1), 15);
  await deploy(model, 'hello', 1);
  await sleep(IDLE_MS);
  return [one, measured('app: idle operator, resident memory', 'MB', operatorMegabytes(model), 120)];
}

function operatorMegabytes({ home }: TestModel) {
  const pids = pidsTouching(basename(dirname(home.path))).filter((pid) => commandLineOf(pid).includes('caasoperator'));
  if (pids.length === 0) throw new Error("The operator's process was not found.");
  const kibibytes = pids.map((pid) => Number(/^VmRSS:\s+(\d+)/m.exec(readProc(`${pid}/status`) ?? '')?.[1]));
  return (kibibytes.reduce((sum, one) => sum + one) * 1024) / 1e6;
}
