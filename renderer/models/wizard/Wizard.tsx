import type { ReactNode } from 'react';
import { Page } from '../../ui/Page.tsx';
import { Stepper } from '../../wizard/Stepper.tsx';
import styles from '../../wizard/WizardScreen.module.css';

interface Props<Step> {
  title: string;
  subtitle?: ReactNode;
  steps: readonly Step[];
  current: Step;
  goToStep: (step: Step) => void;
  children: ReactNode;
}

/** How a step leaves without going on. */
export interface Exits {
  onBack?: () => void;
  onCancel: () => void;
}

export function Wizard<Step extends string>({ title, subtitle, children, ...stepper }: Props<Step>): ReactNode {
  return (
    <div className={styles.wizard}>
      <Page title={title} subtitle={subtitle}>
        <Stepper {...stepper} />
        {children}
      </Page>
    </div>
  );
}
