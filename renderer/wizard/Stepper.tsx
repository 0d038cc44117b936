import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { goToStep, STEPS, type Step } from './draft.ts';
import styles from './Stepper.module.css';

export function Stepper({ current }: { current: Step }): ReactNode {
  return (
    <ol className={styles.stepper} aria-label="Wizard steps">
      {STEPS.map((step, index) =>
        index < STEPS.indexOf(current) ? (
          <li key={step} data-done>
            <Button className={styles.label} onPress={() => goToStep(step)}>
              <Check aria-hidden />
              {step}
            </Button>
          </li>
        ) : (
          <li key={step} aria-current={step === current ? 'step' : undefined}>
            <span className={styles.label}>
              <span aria-hidden>{index + 1}</span>
              {step}
            </span>
          </li>
        ),
      )}
    </ol>
  );
}
