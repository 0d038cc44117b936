import type { KeyboardEvent, ReactNode } from 'react';
import { Label } from 'react-aria-components/Label';
import { TextArea } from 'react-aria-components/TextArea';
import { TextField } from 'react-aria-components/TextField';
import type { FieldProps } from './field-props.ts';
import styles from './Field.module.css';
import { FieldNotes } from './FieldNotes.tsx';

interface Props extends FieldProps {
  isSecret?: boolean;
  /** Several lines in a fixed-width font, where Enter adds one. */
  isCode?: boolean;
  autoFocus?: boolean;
}

/** Looks and acts like a one-line field, but keeps the lines of a pasted certificate. Shift+Enter adds a line. */
export function LongTextField({
  label,
  help,
  placeholder,
  problem,
  isSecret,
  isCode,
  holdsForm,
  ...props
}: Props): ReactNode {
  return (
    <TextField {...props} className={styles.field} isInvalid={problem !== undefined} validationBehavior="aria">
      <Label className={styles.label}>{label}</Label>
      <TextArea
        className={styles.area}
        rows={1}
        placeholder={placeholder}
        data-secret={isSecret || undefined}
        data-code={isCode || undefined}
        data-holds-form={holdsForm || undefined}
        onKeyDown={isCode ? undefined : submitOnEnter}
      />
      <FieldNotes help={help} problem={problem} />
    </TextField>
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
