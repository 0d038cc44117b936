import { Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components/Button';
import { Group } from 'react-aria-components/Group';
import { Input } from 'react-aria-components/Input';
import { Label } from 'react-aria-components/Label';
import { NumberField } from 'react-aria-components/NumberField';
import styles from './Field.module.css';
import { FieldNotes } from './FieldNotes.tsx';

const WHOLE = { maximumFractionDigits: 0, useGrouping: false };

interface Props {
  label: string;
  help?: string;
  problem?: string;
  minValue: number;
  autoFocus?: boolean;
  value: number;
  onChange: (count: number) => void;
}

export function CountField({ label, help, problem, autoFocus, onChange, ...props }: Props): ReactNode {
  return (
    <NumberField
      {...props}
      className={styles.field}
      formatOptions={WHOLE}
      isWheelDisabled
      isInvalid={problem !== undefined}
      validationBehavior="aria"
      onChange={(count) => onChange(Number.isSafeInteger(count) ? count : props.minValue)}
    >
      <Label className={styles.label}>{label}</Label>
      <Group className={styles.count}>
        <Input className={styles.input} autoFocus={autoFocus} />
        <Button slot="decrement">
          <Minus aria-hidden />
        </Button>
        <Button slot="increment">
          <Plus aria-hidden />
        </Button>
      </Group>
      <FieldNotes help={help} problem={problem} />
    </NumberField>
  );
}
