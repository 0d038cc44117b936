// `system run` and envtest, in turn, starting the same three programs.
import { join } from 'node:path';
import { componentFile } from '../../electron/components/index.ts';
import { succeeded } from '../support/command.ts';
import { CHECKOUT, TestHome } from '../support/home.ts';
import { type Measurement, medianOf, ratioOf, ROUNDS, secondsFor } from './measurement.ts';

export async function benchSystem(): Promise<Measurement[]> {
  await using home = new TestHome();
  const envtest = await Promise.all([
    Promise.resolve(join(CHECKOUT, '.slipway/envtest-baseline')),
    componentFile('etcd', 'bin/etcd'),
    componentFile('kubernetes', 'bin/kube-apiserver'),
    componentFile('cluster-api', 'bin/cluster-api'),
    componentFile('cluster-api', 'components.yaml'),
  ]);
  const baseline: number[] = [];
  const ready: number[] = [];
  const teardown: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    baseline.push(Number(succeeded(await home.spawn(envtest).done).stdout) / 1000);
    const system = home.spawn([join(CHECKOUT, 'scripts/slipway'), 'system', 'run', '--json']);
    ready.push(await secondsFor(() => system.until((event) => event.type === 'ready')));
    teardown.push(await secondsFor(() => system.signal('SIGINT')));
  }
  const ours = medianOf('system run: ready', 's', ready);
  const theirs = medianOf('envtest: ready', 's', baseline);
  return [ours, theirs, ratioOf(ours, theirs, 0.75), medianOf('system run: teardown', 's', teardown, 3)];
}
