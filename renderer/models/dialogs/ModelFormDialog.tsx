import type { ReactNode } from 'react';
import { FormDialog, type FormDialogProps } from '../../forms/FormDialog.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { Whereabouts } from '../Whereabouts.tsx';

export interface DialogProps {
  model: OpenModel;
  onClose: () => void;
}

/** Asks for one change to a model, and shows which server it goes to. */
export function ModelFormDialog({ model, ...props }: DialogProps & FormDialogProps): ReactNode {
  return <FormDialog {...props} subtitle={<Whereabouts modelRef={model.ref} server={model.server} />} />;
}
