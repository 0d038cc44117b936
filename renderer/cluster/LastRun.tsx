import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { describeRun } from '../../shared/common/operations.ts';
import { RUN_APPEARANCE } from '../run/appearance.ts';
import { isStalled } from '../run/choose-run.ts';
import { Outcome } from '../run/Outcome.tsx';
import { RunPanels } from '../run/RunPanels.tsx';
import { useRun } from '../run/use-run.ts';
import { Placeholder } from '../ui/Card.tsx';
import { formatMoment } from '../ui/format.ts';
import { Badge } from '../ui/Status.tsx';
import styles from './LastRun.module.css';

export function LastRun({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const shown = useRun(cluster.name);
  if (shown === 'loading') return null;
  if (shown === 'none') return <Placeholder>No run is recorded for this cluster.</Placeholder>;

  const { run } = shown;
  return (
    <>
      <div className={styles.heading}>
        <h2>{describeRun(run)}</h2>
        <Badge {...RUN_APPEARANCE[run.status]} />
        <p>Started {formatMoment(run.startedAt)}</p>
      </div>
      {isStalled(run) && !cluster.unfinished && <Outcome run={run} cluster={cluster} />}
      <RunPanels run={run} cluster={cluster} />
    </>
  );
}
