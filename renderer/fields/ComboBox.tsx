import { Check, ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ComboBox as AriaComboBox } from 'react-aria-components/ComboBox';
import { Button } from 'react-aria-components/Button';
import { Group } from 'react-aria-components/Group';
import { Input } from 'react-aria-components/Input';
import { Label } from 'react-aria-components/Label';
import { ListBox, ListBoxItem } from 'react-aria-components/ListBox';
import { Popover } from 'react-aria-components/Popover';
import type { Choice } from '../../shared/common/platforms.ts';
import type { FieldProps } from './field-props.ts';
import styles from './Field.module.css';
import { FieldNotes } from './FieldNotes.tsx';

/** An account can hold thousands of images. Typing narrows them. */
const MOST_SHOWN = 200;

interface Props extends FieldProps {
  choices: readonly Choice[];
  /** What the list says while it has no choices. Without this text, the list closes. */
  whenEmpty?: string;
  onFocus?: () => void;
}

/** Text with suggestions. The field holds a choice's value, and the list shows its label. */
export function ComboBox(props: Props): ReactNode {
  const { label, help, placeholder, problem, choices, whenEmpty, value, onChange, ...rest } = props;
  const [typed, setTyped] = useState('');
  const matches = (choice: Choice): boolean =>
    `${choice.value} ${choice.label} ${choice.detail ?? ''}`.toLowerCase().includes(typed.toLowerCase());

  return (
    <AriaComboBox
      {...rest}
      className={styles.field}
      allowsCustomValue
      allowsEmptyCollection={whenEmpty !== undefined}
      isInvalid={problem !== undefined}
      validationBehavior="aria"
      items={choices.filter(matches).slice(0, MOST_SHOWN)}
      inputValue={value}
      onInputChange={(text) => {
        setTyped(text);
        onChange(text);
      }}
      value={choices.some((choice) => choice.value === value) ? value : null}
      onChange={(key) => key !== null && onChange(String(key))}
      onOpenChange={(isOpen, trigger) => isOpen && trigger !== 'input' && setTyped('')}
    >
      <Label className={styles.label}>{label}</Label>
      <Group className={styles.combo}>
        <Input className={styles.input} placeholder={placeholder} maxLength={1000} />
        <Button>
          <ChevronDown aria-hidden />
        </Button>
      </Group>
      <FieldNotes help={help} problem={problem} />
      <Popover className={styles.suggestions} offset={4} placement="bottom start" maxHeight={300}>
        <ListBox<Choice>
          className={styles.options}
          renderEmptyState={() => (
            <p className={styles.empty}>{choices.length > 0 ? 'Nothing in the list matches.' : whenEmpty}</p>
          )}
        >
          {(choice) => (
            <ListBoxItem id={choice.value} className={styles.option} textValue={choice.value}>
              <Check aria-hidden />
              <span>{choice.label}</span>
              {choice.detail && <small>{choice.detail}</small>}
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </AriaComboBox>
  );
}
