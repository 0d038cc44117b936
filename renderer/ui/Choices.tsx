import type { ReactNode } from 'react';
import { Label, RadioButton, RadioField, RadioGroup } from 'react-aria-components';
import styles from './Choices.module.css';
import fieldStyles from './Field.module.css';

interface Props {
  label: string;
  /** For a group that the heading above it already names. */
  hideLabel?: boolean;
  value: string;
  onChange: (value: string) => void;
  children: ReactNode;
}

/** Radio buttons as cards. */
export function Choices({ label, hideLabel, children, ...props }: Props): ReactNode {
  return (
    <RadioGroup {...props} className={fieldStyles.field} aria-label={hideLabel ? label : undefined}>
      {!hideLabel && <Label className={fieldStyles.label}>{label}</Label>}
      <div className={styles.choices}>{children}</div>
    </RadioGroup>
  );
}

export function Choice({ value, children }: { value: string; children: ReactNode }): ReactNode {
  return (
    <RadioField value={value}>
      <RadioButton className={styles.choice}>
        <div className={styles.content}>{children}</div>
        <span className={styles.radio} />
      </RadioButton>
    </RadioField>
  );
}
