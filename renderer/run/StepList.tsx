import type { ReactNode } from 'react';
import type { StepState } from '../../shared/runs.ts';
import { StatusIcon } from '../ui/Status.tsx';
import { STEP_APPEARANCE } from './appearance.ts';
import { Duration } from './Duration.tsx';
import styles from './StepList.module.css';

interface Props {
  steps: StepState[];
  notes: string[];
  /** A run whose process died still has a step marked as running, which must not spin for ever. */
  isLive: boolean;
}

export function StepList({ steps, notes, isLive }: Props): ReactNode {
  return (
    <>
      <ol className={styles.steps}>
        {steps.map((step) => {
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
    </>
  );
}
