// `npm run bench [NAME...]`: prints each figure beside its target, and exits 1 if one is missed.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { table } from '../../electron/cli/terminal/table.ts';
import { setup as shareCluster } from '../support/shared-cluster.ts';
import type { Measurement } from './measurement.ts';

const BENCHMARKS: Record<string, () => Promise<Measurement[]>> = {
  system: async () => (await import('./system.ts')).benchSystem(),
  cluster: async () => (await import('./cluster.ts')).benchCluster(),
  hosts: async () => (await import('./hosts.ts')).benchHosts(),
  profile: async () => (await import('./profile.ts')).benchProfile(),
  deploy: async () => (await import('./charms.ts')).benchDeploy(),
  charms: async () => (await import('./charms.ts')).benchCharms(),
  agent: async () => (await import('./agent.ts')).benchAgent(),
  output: async () => (await import('./output.ts')).benchOutput(),
  launch: async () => (await import('./launch.ts')).benchLaunch(),
  log: async () => (await import('./log.ts')).benchLog(),
  tree: async () => (await import('./tree.ts')).benchTree(),
  window: async () => (await import('./window.ts')).benchWindow(),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = chosen.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

const figure = (value: number) => (Math.abs(value) >= 100 ? value.toFixed(0) : value.toFixed(2));
const isMiss = ({ value, atMost }: Measurement) => atMost !== undefined && !(value <= atMost);

console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), load ${loadavg()[0].toFixed(1)}`);
for (const name of chosen) {
  // For each group, so that one's cluster does not idle beside the next.
  const deleteCluster = shareCluster();
  const measurements = await BENCHMARKS[name]().finally(deleteCluster);
  const rows = measurements.map((one) => [
    one.name,
    `${figure(one.value)} ${one.unit}`,
    one.atMost ? `${isMiss(one) ? 'MISSES' : 'meets'} ${one.atMost} ${one.unit}` : '',
    one.samples?.map(figure).join(' ') ?? '',
  ]);
  console.log(`\n${table(['MEASURE', 'RESULT', 'TARGET', 'ROUNDS'], rows)}`);
  if (measurements.some(isMiss)) process.exitCode = 1;
}
