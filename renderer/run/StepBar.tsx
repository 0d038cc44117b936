import type { ReactNode } from 'react';
import { ProgressBar } from 'react-aria-components/ProgressBar';
import { VisuallyHidden } from 'react-aria-components/VisuallyHidden';
import type { StepState } from '../../shared/common/runs.ts';
import styles from './StepBar.module.css';

export function StepBar({ steps }: { steps: StepState[] }): ReactNode {
  const done = steps.filter(({ status }) => status === 'done').length;
  return (
    <>
      <ProgressBar
        className={styles.bar}
        aria-label="Progress"
        value={done}
        maxValue={steps.length}
        valueLabel={`${done} of ${steps.length} steps done`}
      >
        {steps.map(({ id, status }) => (
          <span key={id} data-status={status} />
        ))}
      </ProgressBar>
      <VisuallyHidden aria-live="polite">{steps.find(({ status }) => status === 'running')?.title}</VisuallyHidden>
    </>
  );
}
