import type { ReactNode } from 'react';
import { TextField as AriaTextField } from 'react-aria-components/TextField';
import { Input } from 'react-aria-components/Input';
import { Label } from 'react-aria-components/Label';
import { VisuallyHidden } from 'react-aria-components/VisuallyHidden';
import type { FieldProps } from './field-props.ts';
import styles from './Field.module.css';
import { FieldNotes } from './FieldNotes.tsx';

interface Props extends FieldProps {
  autoFocus?: boolean;
  type?: 'password';
  /** For a field whose column says what it is. */
  hideLabel?: boolean;
  onBlur?: () => void;
}

export function TextField({
  label,
  help,
  placeholder,
  problem,
  autoFocus,
  hideLabel,
  holdsForm,
  ...props
}: Props): ReactNode {
  return (
    <AriaTextField {...props} className={styles.field} isInvalid={problem !== undefined} validationBehavior="aria">
      {hideLabel ? (
        <VisuallyHidden>
          <Label>{label}</Label>
        </VisuallyHidden>
      ) : (
        <Label className={styles.label}>{label}</Label>
      )}
      {/* The input's own autoFocus is immediate; React Aria's can come after a heading has taken the focus. */}
      <Input
        autoFocus={autoFocus}
        className={styles.input}
        placeholder={placeholder}
        autoComplete="off"
        data-holds-form={holdsForm || undefined}
        maxLength={props.type === 'password' ? 10_000 : 1000}
      />
      <FieldNotes help={help} problem={problem} />
    </AriaTextField>
  );
}
