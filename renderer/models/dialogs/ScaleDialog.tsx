import { useState, type ReactNode } from 'react';
import type { ApplicationView } from '../../../shared/models/views.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { formatCount } from '../../ui/format.ts';
import { unitsProblem } from '../forms/values.ts';
import { useStarter } from '../runs.ts';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

interface Props extends DialogProps {
  name: string;
  wanted: NonNullable<ApplicationView['wanted']>;
}

export function ScaleDialog({ name, wanted: { scale, charm }, ...dialog }: Props): ReactNode {
  const [isTicked, setIsTicked] = useState(false);
  const [text, setText] = useState(String(scale));
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  const problem = unitsProblem(text);
  const units = problem ? scale : Number(text);
  const leavesVolumes = units < scale && Object.keys(charm.storage).length > 0;
  const destroyStorage = leavesVolumes && isTicked;
  return (
    <ModelFormDialog
      {...dialog}
      title={`Scale ${name}`}
      refusal={refusal}
      submit={{
        children: 'Scale',
        variant: destroyStorage ? 'danger' : 'primary',
        isPending,
        isDisabled: units === scale,
      }}
      onSubmit={() => start({ operation: 'scale', application: name, units, destroyStorage })}
    >
      <TextField
        label="Units"
        autoFocus
        help={describeChange(scale, units)}
        problem={text === '' ? undefined : problem}
        value={text}
        onChange={setText}
      />
      {leavesVolumes && (
        <Checkbox
          label="Destroy their volumes"
          help="This cannot be undone. Otherwise they are kept, and a later unit with the same number gets them."
          isSelected={isTicked}
          onChange={setIsTicked}
        />
      )}
    </ModelFormDialog>
  );
}

function describeChange(from: number, to: number): string {
  if (to === from) return `It has ${formatCount(from, 'unit')} now.`;
  if (to > from) return `Adds ${formatCount(to - from, 'unit')}.`;
  return `Removes ${formatCount(from - to, 'unit')}, from the highest number down.`;
}
