// `system run` and envtest, in turn, starting the same programs with the same flags.
import { join } from 'node:path';
import { componentFile, type ManagerName } from '../../electron/engine/components/index.ts';
import { platformNamed } from '../../electron/engine/platforms/index.ts';
import type { ControllerSpec } from '../../electron/engine/system/controller-spec.ts';
import { managerController } from '../../electron/engine/system/manager-controller.ts';
import { succeeded } from '../support/command.ts';
import { CHECKOUT, TestHome } from '../support/home.ts';
import { type Measurement, medianOf, ratioOf, ROUNDS, secondsFor } from './measurement.ts';

/** With no answers, AWS's manager calls nobody. If it did, it would find nothing here. */
const NO_CLOUD = 'AWS_ENDPOINT_URL=http://127.0.0.1:9';

async function envtestCommand(controllers: readonly ControllerSpec[]) {
  const managers = controllers.map(async ({ name, args, env = {} }) => ({
    program: await componentFile(name as ManagerName, `bin/${name}`),
    components: await componentFile(name as ManagerName, 'components.yaml'),
    args,
    env: [NO_CLOUD, ...Object.entries(env).map((entry) => entry.join('='))],
  }));
  return [
    join(CHECKOUT, '.slipway/envtest-baseline'),
    await componentFile('etcd', 'bin/etcd'),
    await componentFile('kubernetes', 'bin/kube-apiserver'),
    JSON.stringify(await Promise.all(managers)),
  ];
}

async function compare(home: TestHome, flags: string[], controllers: readonly ControllerSpec[]) {
  const envtest = await envtestCommand(controllers);
  const baseline: number[] = [];
  const ready: number[] = [];
  const teardown: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    baseline.push(Number(succeeded(await home.spawn(envtest).done).stdout) / 1000);
    const system = home.spawn([join(CHECKOUT, 'scripts/slipway'), 'system', 'run', '--json', ...flags]);
    ready.push(await secondsFor(() => system.until((event) => event.type === 'ready')));
    teardown.push(await secondsFor(() => system.signal('SIGINT')));
  }
  const name = ['system run', ...flags].join(' ');
  const ours = medianOf(`${name}: ready`, 's', ready);
  const theirs = medianOf('envtest: ready', 's', baseline);
  return [ours, theirs, ratioOf(ours, theirs, 0.6), medianOf(`${name}: teardown`, 's', teardown, 3)];
}

export async function benchSystem(): Promise<Measurement[]> {
  await using home = new TestHome();
  const aws = await platformNamed('aws').controllers({ folder: home.path, purpose: 'build' });
  return [
    ...(await compare(home, [], [managerController('cluster-api')])),
    ...(await compare(home, ['--platform', 'aws'], aws)),
  ];
}
