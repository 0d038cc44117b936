import { listClusters } from '../../engine/clusters/summary.ts';
import type { Invocation } from '../invocation.ts';
import { table } from '../terminal/table.ts';
import { age } from '../terminal/times.ts';

export async function list({ output }: Invocation): Promise<void> {
  const clusters = await listClusters();
  if (clusters.length === 0) output.progress('No clusters yet. Create one with `slipway cluster create NAME`.');
  const rows = clusters.map(({ name, state, platform, kubernetesVersion: version, nodes, endpoint, createdAt }) => {
    return [name, state, platform, version, nodes, endpoint, age(createdAt)];
  });
  output.succeed({ clusters }, table(['NAME', 'STATE', 'PLATFORM', 'VERSION', 'NODES', 'ENDPOINT', 'AGE'], rows));
}
