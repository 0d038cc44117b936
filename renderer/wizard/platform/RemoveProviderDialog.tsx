import type { ReactNode } from 'react';
import { FormDialog } from '../../forms/FormDialog.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { refreshInfo } from '../../state/app.ts';
import { call } from '../../state/bridge.ts';

export function RemoveProviderDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const { submit, isPending, refusal } = useSubmit();
  const remove = (): Promise<void> =>
    submit(call('provider.remove', { name }), () => {
      onClose();
      void refreshInfo();
    });
  return (
    <FormDialog
      title={`Remove ${name}?`}
      intro="Slipway deletes its copies of the provider’s program, components file and template. To add it again, you need the originals."
      refusal={refusal}
      closeLabel="Keep provider"
      submit={{ children: 'Remove provider', variant: 'danger', isPending }}
      onSubmit={remove}
      onClose={onClose}
    />
  );
}
