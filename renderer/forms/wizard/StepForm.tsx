import { ArrowLeft } from 'lucide-react';
import { useEffect, useId, useRef, type ReactNode } from 'react';
import { Button, isPressable, type ButtonProps } from '../../ui/Button.tsx';
import { Form } from '../../ui/Form.tsx';
import styles from './StepForm.module.css';

/** How a step leaves without going on. */
export interface Exits {
  onBack?: () => void;
  onCancel: () => void;
}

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

interface Props extends StepProps, Exits {
  /** Sits above the title. */
  notice?: ReactNode;
}

/** One page of any wizard: a form, so that Enter in a field goes on. */
export function StepForm(props: Props): ReactNode {
  const { title, intro, aside, secondary, notice, next = {}, onNext, onBack, onCancel, children } = props;
  const id = useId();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // A step may have put the focus in one of its fields already.
    if (!heading.current?.closest('form')?.contains(document.activeElement)) heading.current?.focus();
  }, []);

  return (
    <Form className={styles.frame} aria-labelledby={id} onSubmit={() => isPressable(next) && onNext()}>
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
          {next.children ?? 'Continue'}
        </Button>
      </div>
    </Form>
  );
}
