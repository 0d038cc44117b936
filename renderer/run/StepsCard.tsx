import type { ReactNode } from 'react';
import { isActive, type RunSnapshot } from '../../shared/common/runs.ts';
import { Card } from '../ui/Card.tsx';
import { StatusIcon } from '../ui/Status.tsx';
import { STEP_APPEARANCE } from './appearance.ts';
import { Duration } from './Duration.tsx';
import styles from './StepsCard.module.css';

export function StepsCard({
  run,
}: {
  run: Pick<RunSnapshot, 'status' | 'startedAt' | 'endedAt' | 'steps' | 'notes'>;
}): ReactNode {
  const { steps, notes } = run;
  const isLive = isActive(run.status);
  return (
    <Card title="Steps" scrolls aside={<Duration {...run} isRunning={isLive} />}>
      <ol className={styles.steps}>
        {steps.map((step) => {
          // A run whose process died still has a step marked as running, which must not spin for ever.
          const status = step.status === 'running' && !isLive ? 'cancelled' : step.status;
          return (
            <li key={step.id} className={styles.step} data-status={status}>
              <StatusIcon {...STEP_APPEARANCE[status]} />
              <span className={styles.title}>{step.title}</span>
              <span className={styles.duration}>
                <Duration {...step} isRunning={status === 'running'} />
              </span>
              {status === 'running' && step.waitingFor && (
                <p className={styles.waiting}>Waiting for {step.waitingFor}</p>
              )}
            </li>
          );
        })}
      </ol>
      {notes.map((note, index) => (
        <p key={index} className={styles.note}>
          <StatusIcon tone="info" label="Note" />
          <span>{note}</span>
        </p>
      ))}
    </Card>
  );
}
