import type { ReactNode } from 'react';
import { Page } from '../../ui/Page.tsx';
import { Stepper } from './Stepper.tsx';
import styles from './Wizard.module.css';

interface Props<Step> {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  steps: readonly Step[];
  current: Step;
  goToStep: (step: Step) => void;
  children: ReactNode;
}

export function Wizard<Step extends string>({
  title,
  subtitle,
  actions,
  children,
  ...stepper
}: Props<Step>): ReactNode {
  return (
    <div className={styles.wizard}>
      <Page title={title} subtitle={subtitle} actions={actions}>
        <Stepper {...stepper} />
        {children}
      </Page>
    </div>
  );
}
