import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { OPERATIONS } from '../../shared/common/operations.ts';
import { isActive, type RunSnapshot } from '../../shared/common/runs.ts';
import { isUp } from '../cluster/cluster-state.ts';
import { useTopic } from '../state/use-topic.ts';
import { Card, Placeholder } from '../ui/Card.tsx';
import { presentProcesses, treeAsKnown } from '../../shared/common/run-as-known.ts';
import { ConditionTree } from './ConditionTree.tsx';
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
    <div className={styles.panels} data-machines={(usesClusterApi && cluster?.machines !== undefined) || undefined}>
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

function ConditionsCard({ run, cluster }: { run: RunSnapshot; cluster: ClusterSummary | undefined }): ReactNode {
  if (cluster && isUp(cluster)) return <OfClusterThatIsUp run={run} cluster={cluster} />;
  // A create's controllers hear from the API server before the cluster counts as up.
  return <Conditions run={run} answers={isActive(run.status) || cluster?.busy?.operation === run.operation} />;
}

function OfClusterThatIsUp({ run, cluster }: { run: RunSnapshot; cluster: ClusterSummary }): ReactNode {
  const workloads = useTopic('workloads', { name: cluster.name });
  return <Conditions run={run} answers={workloads ? !workloads.problem : cluster.state !== 'degraded'} />;
}

function Conditions({ run, answers }: { run: RunSnapshot; answers: boolean }): ReactNode {
  const active = isActive(run.status);
  const tree = treeAsKnown(run, answers);
  return (
    <Card
      title="Conditions"
      aside={tree && !active && (answers ? 'When the run ended' : 'The cluster does not answer')}
    >
      {tree ? (
        <ConditionTree root={tree} />
      ) : (
        <Placeholder>
          {active ? 'Conditions appear once Cluster API has the cluster.' : 'This run saw no conditions.'}
        </Placeholder>
      )}
    </Card>
  );
}
