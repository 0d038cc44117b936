import type { ReactNode } from 'react';
import { Input } from 'react-aria-components/Input';
import { Label } from 'react-aria-components/Label';
import { TextField } from 'react-aria-components/TextField';
import type { FieldProps } from './field-props.ts';
import styles from './Field.module.css';
import { FieldNotes } from './FieldNotes.tsx';

interface Props extends Omit<FieldProps, 'onChange'> {
  /** All of a value that is shown shortened. */
  title?: string;
  /** The buttons that change it. */
  children?: ReactNode;
}

/** A field that is filled by its buttons and not by typing. */
export function FilledField({
  label,
  help,
  placeholder,
  problem,
  isRequired,
  value,
  title,
  children,
}: Props): ReactNode {
  return (
    <TextField
      className={styles.field}
      isReadOnly
      isRequired={isRequired}
      isInvalid={problem !== undefined}
      validationBehavior="aria"
      value={value}
    >
      <Label className={styles.label}>{label}</Label>
      <div className={styles.filled}>
        <Input className={styles.input} placeholder={placeholder} title={title} />
        {children}
      </div>
      <FieldNotes help={help} problem={problem} />
    </TextField>
  );
}
