import type { KeyboardEvent, ReactNode } from 'react';
import { Label, TextArea, TextField } from 'react-aria-components';
import fieldStyles from '../ui/Field.module.css';
import { FieldNotes } from '../ui/FieldNotes.tsx';
import styles from './forms.module.css';

interface Props {
  label: ReactNode;
  help?: string;
  placeholder?: string;
  problem?: string;
  isRequired?: boolean;
  isSecret?: boolean;
  autoFocus?: boolean;
  value: string;
  onChange: (value: string) => void;
}

/** Looks and acts like a one-line field, but keeps the lines of a pasted certificate. Shift+Enter adds a line. */
export function LongTextField({ label, help, placeholder, problem, isSecret, ...props }: Props): ReactNode {
  return (
    <TextField {...props} className={fieldStyles.field} isInvalid={problem !== undefined} validationBehavior="aria">
      <Label className={fieldStyles.label}>{label}</Label>
      <TextArea
        className={styles.area}
        rows={1}
        placeholder={placeholder}
        data-secret={isSecret || undefined}
        onKeyDown={submitOnEnter}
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
