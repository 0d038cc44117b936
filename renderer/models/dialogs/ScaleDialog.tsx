import { useState, type ReactNode } from 'react';
import { formatCount } from '../../ui/format.ts';
import { TextField } from '../../ui/TextField.tsx';
import { unitsProblem } from '../forms/values.ts';
import { useStarter } from '../runs.ts';
import { FormDialog, type DialogProps } from './FormDialog.tsx';

export function ScaleDialog({ name, scale, ...dialog }: DialogProps & { name: string; scale: number }): ReactNode {
  const [text, setText] = useState(String(scale));
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  const problem = unitsProblem(text);
  const units = problem ? scale : Number(text);
  return (
    <FormDialog
      {...dialog}
      title={`Scale ${name}`}
      refusal={refusal}
      submit={{ children: 'Scale', isPending, isDisabled: units === scale }}
      onSubmit={() => start({ operation: 'scale', application: name, units })}
    >
      <TextField
        label="Units"
        autoFocus
        help={describeChange(scale, units)}
        problem={text === '' ? undefined : problem}
        value={text}
        onChange={setText}
      />
    </FormDialog>
  );
}

function describeChange(from: number, to: number): string {
  if (to === from) return `It has ${formatCount(from, 'unit')} now.`;
  if (to > from) return `Adds ${formatCount(to - from, 'unit')}.`;
  return `Removes ${formatCount(from - to, 'unit')}, from the highest number down.`;
}
