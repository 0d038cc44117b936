// The example sidecar charms on a warm `local` cluster: one unit, ten units, and a change over a relation.
import { join } from 'node:path';
import { pollUntil } from '../../shared/node/async/wait.ts';
import { buildTargets } from '../../scripts/build/build.ts';
import type { HookRun } from '../../shared/common/models/records.ts';
import { CHECKOUT } from '../support/home.ts';
import { TestModel } from '../support/models/model.ts';
import { type Measurement, medianOf, ROUNDS, secondsFor } from './measurement.ts';

const example = (name: string) => join(CHECKOUT, 'assets/charms', name);

async function deploy(model: TestModel, charm: string, count: number) {
  const { units } = await model.app('deploy', example(charm), '-n', String(count));
  if (units.filter(({ status }: { status: string }) => status === 'active').length !== count)
    throw new Error(`Not every unit is active: ${JSON.stringify(units)}`);
}

async function deployTimes(model: TestModel, count: number) {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    samples.push(await secondsFor(() => deploy(model, 'web', count)));
    await model.app('remove', 'web', '--yes');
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
  await buildTargets(['cli', 'local', 'agent']);
  await using model = new TestModel();
  await model.create();
  const one = medianOf('sidecar charm: deploy to active, one unit', 's', await deployTimes(model, 1), 15);
  const ten = medianOf('sidecar charm: deploy to active, ten units', 's', await deployTimes(model, 10));

  await deploy(model, 'db', 1);
  await deploy(model, 'web', 1);
  const { relation } = await model.app('relate', 'web', 'db');
  const delays: number[] = [];
  for (let round = 0; round < ROUNDS; round++) delays.push(await relationDelay(model, relation.id, round));
  return [
    one,
    ten,
    { name: 'sidecar charm: ten units against one', value: ten.value / one.value, unit: '×', target: { atMost: 10 } },
    medianOf("relation: a change to the start of the other side's hook", 's', delays, 1),
  ];
}
