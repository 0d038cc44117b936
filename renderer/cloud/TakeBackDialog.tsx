import type { ReactNode } from 'react';
import { FOLDER_BACK_WARNING } from '../../shared/common/move.ts';
import { FormDialog } from '../forms/FormDialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import type { DialogProps } from './dialogs.ts';
import { useRequest } from './use-request.ts';

export function TakeBackDialog({ cluster: { name } }: DialogProps): ReactNode {
  const { start, isPending, dialog } = useRequest();
  return (
    <FormDialog
      {...dialog}
      title={`Manage ${name} here again`}
      intro="Its Cluster API objects come back to this computer, so that Slipway can scale, upgrade and delete it. Its machines stay as they are."
      submit={{ children: 'Take it back', isPending }}
      onSubmit={() => start({ operation: 'move', name, destination: { to: 'back' } })}
    >
      <Notice tone="warn" title="Take care if it was moved to a folder">
        <p>{FOLDER_BACK_WARNING}</p>
      </Notice>
    </FormDialog>
  );
}
