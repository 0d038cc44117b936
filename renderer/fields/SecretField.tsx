import { useState, type ReactNode } from 'react';
import { isHeld } from '../../shared/common/held-secret.ts';
import { Button } from '../ui/Button.tsx';
import type { FieldProps } from './field-props.ts';
import { FilledField } from './FilledField.tsx';
import { LongTextField } from './LongTextField.tsx';
import { TextField } from './TextField.tsx';

interface Props extends FieldProps {
  label: string;
  hasLines?: boolean;
}

/** A secret as it is typed, or the sign that the main process holds one. */
export function SecretField({ hasLines, ...props }: Props): ReactNode {
  const [wasReplaced, setWasReplaced] = useState(false);
  if (!isHeld(props.value)) {
    return hasLines ? (
      <LongTextField {...props} isSecret autoFocus={wasReplaced} />
    ) : (
      <TextField {...props} type="password" autoFocus={wasReplaced} />
    );
  }
  function replace(): void {
    setWasReplaced(true);
    props.onChange('');
  }
  return (
    <FilledField {...props} value="••••••••••••">
      <Button aria-label={`Replace ${props.label}`} onPress={replace}>
        Replace
      </Button>
    </FilledField>
  );
}
