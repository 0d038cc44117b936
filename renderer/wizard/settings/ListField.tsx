import { useState, type ReactNode } from 'react';
import type { FieldProps } from '../../fields/field-props.ts';
import { LongTextField } from '../../fields/LongTextField.tsx';
import { wordsOf } from './values.ts';

interface Props extends Omit<FieldProps, 'value' | 'onChange'> {
  initial: string[] | undefined;
  onChange: (words: string[] | undefined) => void;
}

/** Words with commas or spaces between them. The text stays as it was typed. */
export function ListField({ initial = [], onChange, ...props }: Props): ReactNode {
  const [text, setText] = useState(initial.join(', '));
  function type(typed: string): void {
    setText(typed);
    onChange(wordsOf(typed));
  }
  return <LongTextField {...props} value={text} onChange={type} />;
}
