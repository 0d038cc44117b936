import { Check, ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Select as AriaSelect, SelectValue, type SelectProps } from 'react-aria-components/Select';
import { Button } from 'react-aria-components/Button';
import { Label } from 'react-aria-components/Label';
import { ListBox, ListBoxItem } from 'react-aria-components/ListBox';
import { Popover } from 'react-aria-components/Popover';
import styles from './Field.module.css';
import { FieldNotes } from './FieldNotes.tsx';

interface Props<Mode extends 'single' | 'multiple'> extends Omit<SelectProps<object, Mode>, 'children' | 'className'> {
  /** Without a label, give an `aria-label`. */
  label?: string;
  size?: 'small';
  options: readonly { id: string; label: string }[];
  /** Replaces the chosen options' labels on the button. */
  summary?: string;
  help?: string;
  problem?: string;
}

export function Select<Mode extends 'single' | 'multiple' = 'single'>({
  label,
  size,
  options,
  summary,
  help,
  problem,
  ...props
}: Props<Mode>): ReactNode {
  return (
    <AriaSelect {...props} className={styles.field} isInvalid={problem !== undefined} validationBehavior="aria">
      {label && <Label className={styles.label}>{label}</Label>}
      <Button className={styles.trigger} data-size={size} data-invalid={problem !== undefined || undefined}>
        <SelectValue>{({ selectedText }) => summary ?? (selectedText || props.placeholder)}</SelectValue>
        <ChevronDown aria-hidden />
      </Button>
      <FieldNotes help={help} problem={problem} />
      <Popover className={styles.popover} offset={4} placement="bottom start">
        <ListBox className={styles.options} items={options} escapeKeyBehavior="none">
          {(option) => (
            <ListBoxItem className={styles.option} textValue={option.label}>
              <Check aria-hidden />
              {option.label}
            </ListBoxItem>
          )}
        </ListBox>
      </Popover>
    </AriaSelect>
  );
}
