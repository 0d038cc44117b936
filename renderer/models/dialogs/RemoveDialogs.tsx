import { useState, type ReactNode } from 'react';
import {
  APPLICATION_CONTENTS,
  labelsOf,
  modelContents,
  namedIn,
  namedVolume,
  objectListings,
  volumeListing,
} from '../../../shared/common/models/removal.ts';
import type { VolumeView } from '../../../shared/common/models/views.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { Choices, TextChoice } from '../../fields/Choices.tsx';
import { ConfirmName } from '../../fields/ConfirmName.tsx';
import { useQuery } from '../../state/use-query.ts';
import { showProgress, useStarter } from '../runs.ts';
import { Losses } from './Losses.tsx';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

export function RemoveModelDialog(dialog: DialogProps): ReactNode {
  const { ref, applications } = dialog.model;
  const [typed, setTyped] = useState('');
  const [force, setForce] = useState(false);
  const [storage, setStorage] = useState('');
  // Fetched once and not watched, so that what the user confirms is what they have read.
  const { value: preview, failure } = useQuery('model.previewRemoval', { ref });
  const { start, isPending, refusal } = useStarter(ref, showProgress);
  const volumes = preview?.volumes ?? [];
  const destroys = storage === 'destroy';
  const isUnchosen = volumes.length > 0 && storage === '';
  const unchosen = { heading: 'It has these volumes', items: labelsOf(volumes), areLost: false };
  return (
    <ModelFormDialog
      {...dialog}
      title={`Remove ${ref.model}?`}
      intro={`This removes the model${preview ? modelContents(preview, destroys) : ''}. It cannot be undone.`}
      isWide
      refusal={refusal ?? failure}
      closeLabel="Keep model"
      submit={{
        children: 'Remove model',
        variant: 'danger',
        isPending: isPending || !(preview ?? failure),
        isDisabled: !preview || isUnchosen || typed !== ref.model,
      }}
      onSubmit={() => preview && start({ operation: 'remove-model', force, named: namedIn(preview, destroys) })}
    >
      <ConfirmName name={ref.model} value={typed} onChange={setTyped} />
      {applications.length > 0 && (
        <Checkbox
          label="Run no hooks"
          help="Use it when removing keeps failing."
          isSelected={force}
          onChange={setForce}
        />
      )}
      {volumes.length > 0 && (
        <Choices label="Its volumes" value={storage} onChange={setStorage}>
          <TextChoice value="keep" title="Keep them" detail="The namespace stays, for a model of the same name." />
          <TextChoice value="destroy" title="Destroy them" detail="Their data is lost for good." />
        </Choices>
      )}
      {preview && (
        <Losses
          listings={[isUnchosen ? unchosen : volumeListing(volumes, destroys), ...objectListings(preview, destroys)]}
        />
      )}
    </ModelFormDialog>
  );
}

export function RemoveApplicationDialog({ name, ...dialog }: DialogProps & { name: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const [force, setForce] = useState(false);
  const [destroys, setDestroys] = useState(false);
  const { value: preview, failure } = useQuery('model.previewRemoval', { ref: dialog.model.ref, application: name });
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  return (
    <ModelFormDialog
      {...dialog}
      title={`Remove ${name}?`}
      intro={`This removes ${APPLICATION_CONTENTS}. It cannot be undone.`}
      isWide
      refusal={refusal ?? failure}
      closeLabel="Keep application"
      submit={{
        children: 'Remove application',
        variant: 'danger',
        isPending: isPending || !(preview ?? failure),
        isDisabled: !preview || typed !== name,
      }}
      onSubmit={() =>
        preview && start({ operation: 'remove-app', application: name, force, named: namedIn(preview, destroys) })
      }
    >
      <ConfirmName name={name} value={typed} onChange={setTyped} />
      <Checkbox
        label="Force"
        help="Skips hooks that fail, and an operator that does not answer."
        isSelected={force}
        onChange={setForce}
      />
      {preview && preview.volumes.length > 0 && (
        <Checkbox
          label="Destroy its volumes"
          help="Otherwise a later application of the same name gets them."
          isSelected={destroys}
          onChange={setDestroys}
        />
      )}
      {preview && (
        <Losses listings={[volumeListing(preview.volumes, destroys), ...objectListings(preview, destroys)]} />
      )}
    </ModelFormDialog>
  );
}

export function RemoveVolumeDialog({ volume, ...dialog }: DialogProps & { volume: VolumeView }): ReactNode {
  const { claim, uid } = volume;
  const [typed, setTyped] = useState('');
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  return (
    <ModelFormDialog
      {...dialog}
      title="Destroy this volume?"
      intro={`This destroys ${namedVolume(volume).label}, with its data. It cannot be undone.`}
      refusal={refusal}
      closeLabel="Keep volume"
      submit={{ children: 'Destroy volume', variant: 'danger', isPending, isDisabled: typed !== claim }}
      onSubmit={() => start({ operation: 'remove-volume', claim, uid })}
    >
      <ConfirmName name={claim} value={typed} onChange={setTyped} />
    </ModelFormDialog>
  );
}
