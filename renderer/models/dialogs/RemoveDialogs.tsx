import { useState, type ReactNode } from 'react';
import type { ApplicationView } from '../../../shared/models/views.ts';
import { Checkbox } from '../../fields/Checkbox.tsx';
import { ConfirmName } from '../../fields/ConfirmName.tsx';
import { formatCount } from '../../ui/format.ts';
import { showProgress, useStarter } from '../runs.ts';
import { ModelFormDialog, type DialogProps } from './ModelFormDialog.tsx';

export function RemoveModelDialog(dialog: DialogProps): ReactNode {
  const { ref, applications } = dialog.model;
  const [typed, setTyped] = useState('');
  const [force, setForce] = useState(false);
  const { start, isPending, refusal } = useStarter(ref, showProgress);
  const contents = applications.length > 0 ? ` with its ${formatCount(applications.length, 'application')}` : '';
  return (
    <ModelFormDialog
      {...dialog}
      title={`Remove ${ref.model}?`}
      intro={`The model is removed for good${contents}. If Slipway made its namespace, that goes too, with every volume and all else in it. This cannot be undone.`}
      refusal={refusal}
      closeLabel="Keep model"
      submit={{ children: 'Remove model', variant: 'danger', isPending, isDisabled: typed !== ref.model }}
      onSubmit={() => start({ operation: 'remove-model', force })}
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
    </ModelFormDialog>
  );
}

export function RemoveApplicationDialog(props: DialogProps & { application: ApplicationView }): ReactNode {
  const { application, ...dialog } = props;
  const { name, wanted } = application;
  const [typed, setTyped] = useState('');
  const [force, setForce] = useState(false);
  const [keepStorage, setKeepStorage] = useState(false);
  const { start, isPending, refusal } = useStarter(dialog.model.ref, dialog.onClose);
  return (
    <ModelFormDialog
      {...dialog}
      title={`Remove ${name}?`}
      intro={`Its ${keepStorage ? 'units, relations and secrets' : 'units, relations, secrets and volumes'} are removed for good. This cannot be undone.`}
      refusal={refusal}
      closeLabel="Keep application"
      submit={{ children: 'Remove application', variant: 'danger', isPending, isDisabled: typed !== name }}
      onSubmit={() => start({ operation: 'remove-app', application: name, force, keepStorage })}
    >
      <ConfirmName name={name} value={typed} onChange={setTyped} />
      {(!wanted || Object.keys(wanted.charm.storage).length > 0) && (
        <Checkbox
          label="Keep its volumes"
          help="A later application of the same name gets them."
          isSelected={keepStorage}
          onChange={setKeepStorage}
        />
      )}
      <Checkbox
        label="Force"
        help="Passes over hooks that fail, and an operator that does not answer."
        isSelected={force}
        onChange={setForce}
      />
    </ModelFormDialog>
  );
}
