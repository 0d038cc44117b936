import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { openCluster, openRun } from '../state/route.ts';

/** Opens what matters most about a cluster now: its run while it is being made or removed, else its own page. */
export function showCluster({ name, state, unfinished }: ClusterSummary): void {
  if (state === 'creating' || state === 'deleting' || unfinished === 'create' || unfinished === 'delete') openRun(name);
  else openCluster(name);
}
