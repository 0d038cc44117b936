import { useState, type ReactNode } from 'react';
import { PathField } from '../../fields/PathField.tsx';
import { TextField } from '../../fields/TextField.tsx';
import { FormDialog } from '../../forms/FormDialog.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { refreshInfo } from '../../state/app.ts';
import { call } from '../../state/bridge.ts';
import { ExposureConsent } from './ExposureConsent.tsx';

interface Props {
  exposure: string | undefined;
  onAdded: (platform: string) => void;
  onClose: () => void;
}

export function AddProviderDialog({ exposure, onAdded, onClose }: Props): ReactNode {
  const [name, setName] = useState('');
  const [manager, setManager] = useState('');
  const [components, setComponents] = useState('');
  const [template, setTemplate] = useState('');
  const [allowExposedWebhook, setAllowExposedWebhook] = useState(false);
  const lacksConsent = exposure !== undefined && !allowExposedWebhook;
  const { submit, isPending, refusal } = useSubmit();

  const add = (): Promise<void> =>
    submit(
      call('provider.add', { name, manager, components, template: template || undefined, allowExposedWebhook }),
      () => {
        void refreshInfo().then(() => onAdded(name));
      },
    );

  return (
    <FormDialog
      title="Add a provider"
      intro="Any Cluster API infrastructure provider can be a platform. Its program runs as you, so add only one that you trust."
      isWide
      refusal={refusal}
      submit={{ children: 'Add provider', isPending, isDisabled: !name || !manager || !components || lacksConsent }}
      onSubmit={add}
      onClose={onClose}
    >
      <TextField
        label="Name"
        isRequired
        help="Lowercase letters, digits and hyphens."
        autoFocus
        value={name}
        onChange={setName}
      />
      <PathField
        label="Manager program"
        isRequired
        help="The provider’s controller, built for this computer."
        value={manager}
        onChange={setManager}
      />
      <PathField
        label="Components file"
        isRequired
        help="The infrastructure-components.yaml of the same release."
        value={components}
        onChange={setComponents}
      />
      <PathField
        label="Default template"
        help="Without one, each cluster needs a template of its own."
        value={template}
        onChange={setTemplate}
      />
      <ExposureConsent exposure={exposure} isSelected={allowExposedWebhook} onChange={setAllowExposedWebhook} />
    </FormDialog>
  );
}
