import type { ReactNode } from 'react';
import type { ModelRef } from '../../../shared/common/models/views.ts';
import { describeRun } from '../../../shared/common/operations.ts';
import { isActive } from '../../../shared/common/runs.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { isSameModel } from '../navigation.ts';
import { showProgress, useModelRuns } from '../runs.ts';
import styles from './page.module.css';

export function ModelNotices({ model: { summary, problem, unreadable } }: { model: OpenModel }): ReactNode {
  return (
    <>
      {problem && (
        <Notice tone="warn" title="The cluster is not answering, so nothing is known of how its applications are doing">
          <p>{problem}</p>
        </Notice>
      )}
      {unreadable && (
        <Notice tone="warn" title="Some records cannot be read, and are left out">
          <p>{unreadable.join(' ')}</p>
        </Notice>
      )}
      {summary.madeBy === 'juju' && (
        <Notice tone="info" title="A Juju controller manages this model">
          <p>Slipway can show its operators and retag them. Use Juju for everything else.</p>
        </Notice>
      )}
    </>
  );
}

/** The runs that this window has going on the model. They stay in view at the foot of the page. */
export function Underway({ modelRef }: { modelRef: ModelRef }): ReactNode {
  const runs = useModelRuns((state) => state.runs) ?? [];
  const notices = runs
    .filter(({ status, model }) => isActive(status) && model && isSameModel(model, modelRef))
    .map((run) => {
      const step = run.steps.find(({ status }) => status === 'running');
      return (
        <Notice
          key={run.id}
          tone="busy"
          title={describeRun(run)}
          actions={<Button onPress={() => showProgress(run)}>Show progress</Button>}
        >
          <p>{step?.waitingFor ? `Waiting for ${step.waitingFor}` : (step?.title ?? 'Finishing')}</p>
        </Notice>
      );
    });
  return notices.length > 0 && <div className={styles.underway}>{notices}</div>;
}
