import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeOutcome, describeRun } from '../../shared/run-wording.ts';
import { isActive } from '../../shared/runs.ts';
import { ClusterScreen } from '../cluster/ClusterScreen.tsx';
import { Gone } from '../cluster/Gone.tsx';
import { LogPanel } from '../logs/LogPanel.tsx';
import { useCluster } from '../state/app.ts';
import { cancelRun } from '../state/operations.ts';
import { Button } from '../ui/Button.tsx';
import { Page } from '../ui/Page.tsx';
import { Badge } from '../ui/Status.tsx';
import { RUN_APPEARANCE } from './appearance.ts';
import { Outcome } from './Outcome.tsx';
import { RunPanels } from './RunPanels.tsx';
import styles from './RunScreen.module.css';
import { StepBar } from './StepBar.tsx';
import { TroubleNotice } from './TroubleNotice.tsx';
import { useRun } from './use-run.ts';

export function RunScreen({ name }: { name: string }): ReactNode {
  const shown = useRun(name);
  const cluster = useCluster(name);
  if (shown === 'loading') return null;
  if (shown === 'none') return <ClusterScreen name={name} tab="overview" />;

  const { run, isOwn } = shown;
  if (run.operation === 'delete' && run.status === 'succeeded')
    return <Gone name={name} leftBehind={run.result?.setAside ? run.notes.join(' ') : undefined} />;
  const active = isActive(run.status);
  return (
    <Page
      title={active ? describeRun(run) : describeOutcome(run)}
      badge={active && <Badge {...RUN_APPEARANCE[run.status]} />}
      subtitle={active && !isOwn && 'Started from the command line. To cancel it, press Ctrl-C there.'}
      actions={
        active &&
        isOwn && (
          <Button icon={X} isPending={run.status === 'cancelling'} onPress={() => cancelRun(name)}>
            {run.operation === 'reconcile' ? 'Stop reconciling' : 'Cancel'}
          </Button>
        )
      }
    >
      {active && run.trouble && <TroubleNotice trouble={run.trouble} />}
      {active ? <StepBar steps={run.steps} /> : <Outcome run={run} cluster={cluster} />}
      <RunPanels run={run} cluster={cluster} />
      {cluster && (
        <div className={styles.logs}>
          <LogPanel name={name} />
        </div>
      )}
    </Page>
  );
}
