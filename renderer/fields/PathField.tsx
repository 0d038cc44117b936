import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt } from '../state/bridge.ts';
import { Button } from '../ui/Button.tsx';
import { fileName } from '../ui/format.ts';
import type { FieldProps } from './field-props.ts';
import { FilledField } from './FilledField.tsx';

interface Props extends FieldProps {
  label: string;
  kind?: 'file' | 'folder';
}

/** A path comes from the operating system's dialog, because the main process refuses any other path. */
export function PathField({ kind = 'file', placeholder, onChange, ...props }: Props): ReactNode {
  const { label, value } = props;
  const pick = (): Promise<void> => attempt('path.pick', { title: label, kind }, (path) => path && onChange(path));
  return (
    <FilledField
      {...props}
      value={value && `…/${fileName(value)}`}
      title={value || undefined}
      placeholder={placeholder || `No ${kind} chosen`}
    >
      <Button aria-label={`Choose ${label}`} onPress={pick}>
        Choose…
      </Button>
      {value !== '' && <Button variant="quiet" icon={X} aria-label={`Clear ${label}`} onPress={() => onChange('')} />}
    </FilledField>
  );
}
