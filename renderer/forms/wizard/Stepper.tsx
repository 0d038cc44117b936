import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components/Button';
import styles from './Stepper.module.css';

interface Props<Step> {
  steps: readonly Step[];
  current: Step;
  goToStep: (step: Step) => void;
}

export function Stepper<Step extends string>({ steps, current, goToStep }: Props<Step>): ReactNode {
  return (
    <ol className={styles.stepper} aria-label="Wizard steps">
      {steps.map((step, index) =>
        index < steps.indexOf(current) ? (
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
