import { ArrowLeft } from 'lucide-react';
import { useEffect, useId, useRef, type ReactNode } from 'react';
import { goHome } from '../state/route.ts';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { discardDraft, goToStep, STEPS, useDraft } from './draft.ts';
import styles from './StepFrame.module.css';

interface Props {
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

/** One page of the wizard: a form, so that Enter in a field goes on. */
export function StepFrame({ title, intro, aside, secondary, next, onNext, children }: Props): ReactNode {
  const { step, loadFailure } = useDraft();
  const previous = STEPS[STEPS.indexOf(step) - 1];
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
        {loadFailure && <FailureNotice title="That answers file cannot be used" failure={loadFailure} />}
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
        <Button variant="quiet" onPress={cancel}>
          Cancel
        </Button>
        {secondary}
        {previous && (
          <Button icon={ArrowLeft} onPress={() => goToStep(previous)}>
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
