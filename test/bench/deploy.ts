// The example charm on a warm `local` cluster: how long a deploy takes, and what its operator costs when idle.
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readProc } from '../../shared/node/os/proc.ts';
import { buildTargets } from '../../scripts/build/build.ts';
import { HELLO } from '../support/models/charms.ts';
import { TestModel } from '../support/models/model.ts';
import { commandLineOf, pidsTouching } from '../support/processes.ts';
import { type Measurement, medianOf, ROUNDS, secondsFor } from './measurement.ts';

const IDLE_MS = 30_000;

export async function benchDeploy(): Promise<Measurement[]> {
  await buildTargets(['cli', 'local', 'agent']);
  await using model = new TestModel();
  await model.create();

  async function deploy() {
    const { units } = await model.app('deploy', HELLO, 'web');
    if (units[0]?.status !== 'active') throw new Error(`The unit is not active: ${JSON.stringify(units)}`);
  }

  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    if (round > 0) await model.app('remove', 'web', '--yes');
    samples.push(await secondsFor(deploy));
  }
  await sleep(IDLE_MS);
  return [
    medianOf('app: deploy to active, one unit', 's', samples, 15),
    {
      name: 'app: idle operator, resident memory',
      value: operatorMegabytes(model),
      unit: 'MB',
      target: { atMost: 120 },
    },
  ];
}

function operatorMegabytes({ home }: TestModel) {
  const pids = pidsTouching(basename(dirname(home.path))).filter((pid) => commandLineOf(pid).includes('caasoperator'));
  if (pids.length === 0) throw new Error("The operator's process was not found.");
  const kibibytes = pids.map((pid) => Number(/^VmRSS:\s+(\d+)/m.exec(readProc(`${pid}/status`) ?? '')?.[1]));
  return (kibibytes.reduce((sum, one) => sum + one) * 1024) / 1e6;
}
