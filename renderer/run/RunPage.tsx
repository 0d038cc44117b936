import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeOutcome, describeRun } from '../../shared/common/operations.ts';
import { isActive, type RunSnapshot, type Trouble } from '../../shared/common/runs.ts';
import { Button } from '../ui/Button.tsx';
import { Notice, NoticeFacts } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { Prose } from '../ui/Prose.tsx';
import { Badge } from '../ui/Status.tsx';
import { RUN_APPEARANCE } from './appearance.ts';
import styles from './RunPage.module.css';
import { StepBar } from './StepBar.tsx';

interface Props {
  run: RunSnapshot;
  subtitle: ReactNode;
  /** Takes the place of the progress bar once the run has ended. */
  outcome: ReactNode;
  logs: ReactNode;
  /** Absent for a run that another process owns. */
  onCancel: (() => unknown) | undefined;
  children: ReactNode;
}

/** The progress view, of a cluster's run or a model's. */
export function RunPage({ run, subtitle, outcome, logs, onCancel, children }: Props): ReactNode {
  const active = isActive(run.status);
  const cancel = active && onCancel && (
    <Button icon={X} isPending={run.status === 'cancelling'} onPress={onCancel}>
      {run.operation === 'reconcile' ? 'Stop reconciling' : 'Cancel'}
    </Button>
  );
  return (
    <Page
      title={active ? describeRun(run) : describeOutcome(run)}
      badge={active && <Badge {...RUN_APPEARANCE[run.status]} />}
      subtitle={subtitle}
      actions={cancel}
    >
      {active && run.trouble && <TroubleNotice trouble={run.trouble} />}
      {active ? <StepBar steps={run.steps} /> : outcome}
      {children}
      {logs && <div className={styles.logs}>{logs}</div>}
    </Page>
  );
}

function TroubleNotice({ trouble: { source, message, remedy } }: { trouble: Trouble }): ReactNode {
  return (
    <Notice tone="bad" title="The provider reports a problem">
      <NoticeFacts facts={{ From: <code>{source}</code>, Error: message, Remedy: <Prose text={remedy} /> }} />
    </Notice>
  );
}
