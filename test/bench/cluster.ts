// `cluster create` and a bare node, in turn; and the rest of a cluster's life.
import { join } from 'node:path';
import { SYSTEM_PATH } from '../../shared/node/process/programs.ts';
import { succeeded } from '../support/command.ts';
import { CHECKOUT, TestHome } from '../support/home.ts';
import { type Measurement, medianOf, ratioOf, ROUNDS, secondsFor } from './measurement.ts';

const BARE_NODE = [
  ...['env', `PATH=${SYSTEM_PATH}`, 'unshare', '--user', '--map-root-user', '--mount', '--net', '--uts', '--ipc'],
  ...[
    '--pid',
    '--fork',
    '--kill-child',
    '--mount-proc',
    process.execPath,
    join(import.meta.dirname, 'baselines/bare-node.ts'),
  ],
];

export async function benchCluster(): Promise<Measurement[]> {
  await using home = new TestHome();
  home.launcher = [join(CHECKOUT, 'scripts/slipway')];
  const baseline: number[] = [];
  const times = { create: [] as number[], stop: [] as number[], start: [] as number[], delete: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    baseline.push(Number(succeeded(await home.spawn(BARE_NODE).done).stdout) / 1000);
    for (const [command, samples] of Object.entries(times)) {
      samples.push(await secondsFor(() => home.ok('cluster', command, 'bench', '--yes')));
    }
  }
  const [create, ...others] = Object.entries(times).map(([command, samples]) =>
    medianOf(`cluster ${command}`, 's', samples),
  );
  const bare = medianOf('bare node: Ready', 's', baseline);
  return [create, bare, ratioOf(create, bare, 1.5), ...others];
}
