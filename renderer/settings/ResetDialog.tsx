import type { ReactNode } from 'react';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useSubmit } from '../forms/use-submit.ts';
import { call } from '../state/bridge.ts';

export function ResetDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { submit, isPending, refusal } = useSubmit();
  return (
    <FormDialog
      title="Go back to the defaults?"
      intro="Slipway deletes the settings file, with any proxy, certificate authority and repository that it names. To keep them, correct the file instead."
      refusal={refusal}
      closeLabel="Keep the file"
      submit={{ children: 'Delete the file', variant: 'danger', isPending }}
      onSubmit={() => submit(call('settings.reset', undefined), onClose)}
      onClose={onClose}
    />
  );
}
