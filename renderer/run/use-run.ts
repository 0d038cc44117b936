import { useApp, useCluster } from '../state/app.ts';
import { useTopic } from '../state/use-topic.ts';
import { chooseRun, type ShownRun } from './choose-run.ts';

export function useRun(name: string): ShownRun | 'loading' | 'none' {
  const own = useApp(({ ownRuns }) => ownRuns?.find((run) => run.cluster === name));
  const stored = useTopic('lastRun', { name });
  const clusterExists = useCluster(name) !== undefined;
  return chooseRun({ own, stored: stored?.run, clusterExists }) ?? (stored ? 'none' : 'loading');
}
