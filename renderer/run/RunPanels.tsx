import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { OPERATIONS } from '../../shared/common/operations.ts';
import { isActive, type RunSnapshot } from '../../shared/common/runs.ts';
import { Card, Placeholder } from '../ui/Card.tsx';
import { ConditionsCard } from './ConditionsCard.tsx';
import { presentProcesses } from '../../shared/common/run-as-known.ts';
import { ProcessList } from './ProcessList.tsx';
import styles from './RunPanels.module.css';
import { StepsCard } from './StepsCard.tsx';

/** A run's steps, conditions and processes, side by side. */
export function RunPanels({ run, cluster }: { run: RunSnapshot; cluster: ClusterSummary | undefined }): ReactNode {
  const active = isActive(run.status);
  const processes = presentProcesses(run, cluster?.processes ?? []);
  const healthy = processes.filter(({ state }) => state === 'healthy').length;
  const usesClusterApi = run.tree !== undefined || 'showsConditions' in OPERATIONS[run.operation];

  return (
    <div className={styles.panels} data-machines={(usesClusterApi && cluster?.cloud !== undefined) || undefined}>
      <StepsCard run={run} />
      {usesClusterApi && <ConditionsCard run={run} cluster={cluster} />}
      <Card title="Processes" scrolls aside={healthy > 0 && `${healthy} healthy`}>
        {processes.length > 0 ? (
          <ProcessList processes={processes} />
        ) : (
          <Placeholder>{active ? 'No process has started yet.' : 'No process is running.'}</Placeholder>
        )}
      </Card>
    </div>
  );
}
