import { Check, ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  Select as AriaSelect,
  Button,
  Label,
  ListBox,
  ListBoxItem,
  Popover,
  SelectValue,
  type SelectProps,
} from 'react-aria-components';
import styles from './Field.module.css';

interface Props<Mode extends 'single' | 'multiple'> extends Omit<SelectProps<object, Mode>, 'children' | 'className'> {
  /** Without it, give an `aria-label`. */
  label?: string;
  size?: 'small';
  options: readonly { id: string; label: string }[];
  /** Replaces the chosen options' labels on the button. */
  summary?: string;
}

export function Select<Mode extends 'single' | 'multiple' = 'single'>({
  label,
  size,
  options,
  summary,
  ...props
}: Props<Mode>): ReactNode {
  return (
    <AriaSelect {...props} className={styles.field}>
      {label && <Label className={styles.label}>{label}</Label>}
      <Button className={styles.trigger} data-size={size}>
        <SelectValue>{({ selectedText }) => summary ?? selectedText}</SelectValue>
        <ChevronDown aria-hidden />
      </Button>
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
