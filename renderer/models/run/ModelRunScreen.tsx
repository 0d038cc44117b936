import { useEffect, type ReactNode } from 'react';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { RunPage } from '../../run/RunPage.tsx';
import panels from '../../run/RunPanels.module.css';
import { StepsCard } from '../../run/StepsCard.tsx';
import { cancelRun } from '../../state/operations.ts';
import { ModelLogs } from '../ModelLogs.tsx';
import { openModel } from '../navigation.ts';
import { useModelRun, useModelRuns } from '../runs.ts';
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

  return (
    <RunPage
      run={run}
      subtitle={<Whereabouts modelRef={modelRef} server={run.model?.server ?? ''} />}
      outcome={<ModelOutcome run={run} modelRef={modelRef} exists={Boolean(view?.model)} />}
      logs={<ModelLogs modelRef={modelRef} since={run.startedAt} />}
      onCancel={() => cancelRun(id)}
    >
      <div className={panels.panels}>
        <StepsCard run={run} />
        <SubjectCard run={run} view={view} />
      </div>
    </RunPage>
  );
}
