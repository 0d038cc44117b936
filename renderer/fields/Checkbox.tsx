import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { CheckboxButton, CheckboxField } from 'react-aria-components/Checkbox';
import { Text } from 'react-aria-components/Text';
import styles from './Field.module.css';

interface Props {
  label: string;
  help?: string;
  isSelected: boolean;
  onChange: (isSelected: boolean) => void;
}

export function Checkbox({ label, help, ...props }: Props): ReactNode {
  return (
    <CheckboxField {...props} className={styles.field}>
      <CheckboxButton className={styles.checkbox}>
        <span className={styles.box}>
          <Check aria-hidden />
        </span>
        {label}
      </CheckboxButton>
      {help && (
        <Text slot="description" className={styles.help}>
          {help}
        </Text>
      )}
    </CheckboxField>
  );
}
