import { X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { ModelRef } from '../../../shared/models/views.ts';
import { describeOutcome, describeRun } from '../../../shared/run-wording.ts';
import { isActive } from '../../../shared/runs.ts';
import { RUN_APPEARANCE } from '../../run/appearance.ts';
import { Duration } from '../../run/Duration.tsx';
import panels from '../../run/RunPanels.module.css';
import styles from '../../run/RunScreen.module.css';
import { StepBar } from '../../run/StepBar.tsx';
import { StepList } from '../../run/StepList.tsx';
import { Button } from '../../ui/Button.tsx';
import { Card } from '../../ui/Card.tsx';
import { Page } from '../../ui/Page.tsx';
import { Badge } from '../../ui/Status.tsx';
import { ModelLogs } from '../ModelLogs.tsx';
import { openModel } from '../navigation.ts';
import { cancelModelRun, useModelRun, useModelRuns } from '../runs.ts';
import { useModel } from '../use-model.ts';
import { Whereabouts } from '../Whereabouts.tsx';
import { ModelOutcome } from './ModelOutcome.tsx';
import { SubjectCard } from './SubjectCard.tsx';

export function ModelRunScreen({ modelRef, id }: { modelRef: ModelRef; id: string }): ReactNode {
  const run = useModelRun(id);
  const view = useModel(modelRef);
  const isForgotten = useModelRuns(({ runs }) => runs !== undefined) && !run;
  useEffect(() => {
    if (isForgotten) openModel(modelRef);
  }, [isForgotten, modelRef]);
  if (!run) return null;

  const active = isActive(run.status);
  return (
    <Page
      title={active ? describeRun(run) : describeOutcome(run)}
      badge={active && <Badge {...RUN_APPEARANCE[run.status]} />}
      subtitle={<Whereabouts modelRef={modelRef} server={run.model?.server ?? ''} />}
      actions={
        active && (
          <Button icon={X} isPending={run.status === 'cancelling'} onPress={() => cancelModelRun(id)}>
            Cancel
          </Button>
        )
      }
    >
      {active ? (
        <StepBar steps={run.steps} />
      ) : (
        <ModelOutcome run={run} modelRef={modelRef} exists={Boolean(view?.model)} />
      )}
      <div className={panels.panels}>
        <Card title="Steps" scrolls aside={<Duration {...run} isRunning={active} />}>
          <StepList steps={run.steps} notes={run.notes} isLive={active} />
        </Card>
        <SubjectCard run={run} view={view} />
      </div>
      <div className={styles.logs}>
        <ModelLogs modelRef={modelRef} since={run.startedAt} />
      </div>
    </Page>
  );
}
