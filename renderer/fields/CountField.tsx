import { Minus, Plus } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Button } from 'react-aria-components/Button';
import { Input } from 'react-aria-components/Input';
import { Label } from 'react-aria-components/Label';
import { TextField } from 'react-aria-components/TextField';
import { countProblem, readCount, type CountRange } from '../../shared/common/counts.ts';
import styles from './Field.module.css';
import { FieldNotes } from './FieldNotes.tsx';

const STEPS = [
  { by: -1, key: 'ArrowDown', verb: 'Decrease', Icon: Minus },
  { by: 1, key: 'ArrowUp', verb: 'Increase', Icon: Plus },
];

interface Props {
  label: string;
  /** What the count in the field would do. */
  help?: string;
  /** What is wrong with a count that is in range. */
  problem?: string;
  range: CountRange;
  autoFocus?: boolean;
  /** As typed. `readCount` gives its number. */
  value: string;
  onChange: (text: string) => void;
}

/**
 * While the text is not a count in range, the field says so and blocks its form. React Aria's NumberField does not
 * suit: it drops keys, rounds and clamps, and reports a change only once it has lost the focus.
 */
export function CountField({ label, help, problem, range, autoFocus, value, onChange }: Props): ReactNode {
  const count = readCount(value, range);
  const shown = countProblem(value, range) ?? problem;
  const canStep = (by: number): boolean => count !== undefined && readCount(String(count + by), range) !== undefined;
  const step = (by: number): void => onChange(String(Number(count) + by));

  function stepByKey(event: KeyboardEvent): void {
    const by = STEPS.find(({ key }) => key === event.key)?.by;
    if (by === undefined) return;
    event.preventDefault();
    if (canStep(by)) step(by);
  }

  return (
    <TextField
      className={styles.field}
      isInvalid={shown !== undefined}
      validationBehavior="aria"
      value={value}
      onChange={onChange}
    >
      <Label className={styles.label}>{label}</Label>
      <div className={styles.count}>
        <Input
          className={styles.input}
          autoFocus={autoFocus}
          autoComplete="off"
          inputMode="numeric"
          data-holds-form={count === undefined || undefined}
          // What is typed next replaces the number, and does not add digits to it.
          onFocus={({ currentTarget }) => currentTarget.select()}
          onKeyDown={stepByKey}
        />
        {STEPS.map(({ by, verb, Icon }) => (
          <Button
            key={verb}
            aria-label={`${verb} ${label}`}
            data-repeats
            excludeFromTabOrder
            preventFocusOnPress
            isDisabled={!canStep(by)}
            onPress={() => step(by)}
          >
            <Icon aria-hidden />
          </Button>
        ))}
      </div>
      <FieldNotes help={help} problem={shown} />
    </TextField>
  );
}
