import type { ReactNode } from 'react';
import { isActive } from '../../shared/common/runs.ts';
import { ClusterScreen } from '../cluster/ClusterScreen.tsx';
import { Gone } from '../cluster/Gone.tsx';
import { LogPanel } from '../logs/LogPanel.tsx';
import { useCluster } from '../state/app.ts';
import { cancelRun } from '../state/operations.ts';
import { Outcome } from './Outcome.tsx';
import { RunPage } from './RunPage.tsx';
import { RunPanels } from './RunPanels.tsx';
import { useRun } from './use-run.ts';

export function RunScreen({ name }: { name: string }): ReactNode {
  const shown = useRun(name);
  const cluster = useCluster(name);
  if (shown === 'loading') return null;
  if (shown === 'none') return <ClusterScreen name={name} tab="overview" />;

  const { run, isOwn } = shown;
  if (run.operation === 'delete' && run.status === 'succeeded')
    return <Gone name={name} leftBehind={run.result?.setAside ? run.notes.join(' ') : undefined} report={run.result} />;
  return (
    <RunPage
      run={run}
      subtitle={isActive(run.status) && !isOwn && 'Started from the command line. To cancel it, press Ctrl-C there.'}
      outcome={<Outcome run={run} cluster={cluster} />}
      logs={cluster && <LogPanel name={name} />}
      onCancel={isOwn ? () => cancelRun(run.id) : undefined}
    >
      <RunPanels run={run} cluster={cluster} />
    </RunPage>
  );
}
