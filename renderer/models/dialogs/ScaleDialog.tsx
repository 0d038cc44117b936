import { useState, type ReactNode } from 'react';
import { readCount, UNITS } from '../../../shared/common/counts.ts';
import { type Named, namedVolume, volumeListing, volumesLeftBy } from '../../../shared/common/models/removal.ts';
import type { VolumeView } from '../../../shared/common/models/views.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { ConfirmName } from '../../fields/ConfirmName.tsx';
import { CountField } from '../../fields/CountField.tsx';
import { formatCount } from '../../ui/format.ts';
import { useStarter } from '../runs.ts';
import { Losses } from './Losses.tsx';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

interface Props extends DialogProps {
  name: string;
  scale: number;
  volumes: VolumeView[];
}

export function ScaleDialog({ name, scale, volumes, ...dialog }: Props): ReactNode {
  const [text, setText] = useState(String(scale));
  // The volumes that were listed when the box was ticked. One that turns up later is kept.
  const [toDestroy, setToDestroy] = useState<Named[]>();
  const [typedName, setTypedName] = useState('');
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  const units = readCount(text, UNITS) ?? scale;
  const leaving = toDestroy ?? (units < scale ? volumesLeftBy(volumes, units).map(namedVolume) : []);
  const destroys = toDestroy !== undefined;

  function retype(next: string): void {
    setText(next);
    setToDestroy(undefined);
    setTypedName('');
  }

  return (
    <ModelFormDialog
      {...dialog}
      title={`Scale ${name}`}
      isWide
      refusal={refusal}
      submit={{
        children: 'Scale',
        variant: destroys ? 'danger' : 'primary',
        isPending,
        isDisabled: units === scale || (destroys && typedName !== name),
      }}
      onSubmit={() =>
        start({ operation: 'scale', application: name, units, named: toDestroy?.map(({ uid }) => uid) ?? [] })
      }
    >
      <CountField
        label="Units"
        autoFocus
        help={describeChange(scale, units)}
        range={UNITS}
        value={text}
        onChange={retype}
      />
      {leaving.length > 0 && (
        <Checkbox
          label="Destroy their volumes"
          help="Otherwise a later unit with the same number gets them."
          isSelected={destroys}
          onChange={(isTicked) => setToDestroy(isTicked ? leaving : undefined)}
        />
      )}
      <Losses listings={[volumeListing(leaving, destroys)]} />
      {destroys && <ConfirmName name={name} autoFocus={false} value={typedName} onChange={setTypedName} />}
    </ModelFormDialog>
  );
}

function describeChange(from: number, to: number): string {
  if (to === from) return `It has ${formatCount(from, 'unit')} now.`;
  if (to > from) return `Adds ${formatCount(to - from, 'unit')}.`;
  if (to === 0) return `Removes ${from === 1 ? 'its only unit' : `all ${from} units`}, so the application stops.`;
  return `Removes ${formatCount(from - to, 'unit')}, from the highest number down.`;
}
