import type { ReactNode } from 'react';
import { Label } from 'react-aria-components/Label';
import { RadioButton, RadioField, RadioGroup } from 'react-aria-components/RadioGroup';
import { Prose } from '../ui/Prose.tsx';
import styles from './Choices.module.css';
import fieldStyles from './Field.module.css';

interface Props {
  label: string;
  /** For a group that the heading above it already names. */
  hideLabel?: boolean;
  /** One under another, for long texts. */
  isStacked?: boolean;
  value: string;
  onChange: (value: string) => void;
  children: ReactNode;
}

/** Radio buttons as cards. */
export function Choices({ label, hideLabel, isStacked, children, ...props }: Props): ReactNode {
  return (
    <RadioGroup {...props} className={fieldStyles.field} aria-label={hideLabel ? label : undefined}>
      {!hideLabel && <Label className={fieldStyles.label}>{label}</Label>}
      <div className={styles.choices} data-stacked={isStacked}>
        {children}
      </div>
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

export function TextChoice({ value, title, detail }: { value: string; title: string; detail: string }): ReactNode {
  return (
    <Choice value={value}>
      <p className={styles.title}>{title}</p>
      <p className={styles.detail}>
        <Prose text={detail} />
      </p>
    </Choice>
  );
}
