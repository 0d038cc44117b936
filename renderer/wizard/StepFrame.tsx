import { ArrowLeft } from 'lucide-react';
import { useEffect, useId, useRef, type ReactNode } from 'react';
import { usePlatform } from '../state/app.ts';
import { goHome } from '../state/route.ts';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { discardDraft, goToStep, useDraft } from './draft.ts';
import styles from './StepFrame.module.css';
import { stepsOf } from './steps.ts';

export interface StepProps {
  title: string;
  intro: string;
  /** Sits at the right of the title. */
  aside?: ReactNode;
  /** Sits before the main button. */
  secondary?: ReactNode;
  next?: ButtonProps;
  onNext: () => void;
  children: ReactNode;
}

interface FormProps extends StepProps {
  /** Sits above the title. */
  notice?: ReactNode;
  onBack?: () => void;
  onCancel: () => void;
}

/** One page of the wizard for a new cluster. */
export function StepFrame(props: StepProps): ReactNode {
  const { step, answers, loadFailure } = useDraft();
  const steps = stepsOf(usePlatform(answers?.platform));
  const previous = steps[steps.indexOf(step) - 1];
  const notice = loadFailure && <FailureNotice title="That answers file cannot be used" failure={loadFailure} />;
  return <StepForm {...props} notice={notice} onBack={previous && (() => goToStep(previous))} onCancel={cancel} />;
}

/** One page of any wizard: a form, so that Enter in a field goes on. */
export function StepForm(props: FormProps): ReactNode {
  const { title, intro, aside, secondary, notice, next, onNext, onBack, onCancel, children } = props;
  const id = useId();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // A step may have put the focus in one of its fields already.
    if (!heading.current?.closest('form')?.contains(document.activeElement)) heading.current?.focus();
  }, []);

  return (
    <form
      className={styles.frame}
      aria-labelledby={id}
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        onNext();
      }}
    >
      <div className={styles.body}>
        {notice}
        <div className={styles.header}>
          <div>
            <h2 id={id} ref={heading} tabIndex={-1}>
              {title}
            </h2>
            <p aria-live="polite">{intro}</p>
          </div>
          {aside}
        </div>
        {children}
      </div>
      <div className={styles.footer}>
        <Button variant="quiet" onPress={onCancel}>
          Cancel
        </Button>
        {secondary}
        {onBack && (
          <Button icon={ArrowLeft} onPress={onBack}>
            Back
          </Button>
        )}
        <Button type="submit" variant="primary" {...next}>
          {next?.children ?? 'Continue'}
        </Button>
      </div>
    </form>
  );
}

function cancel(): void {
  goHome();
  discardDraft();
}
