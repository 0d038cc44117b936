import type { ReactNode } from 'react';
import { FormDialog as PlainDialog, type FormDialogProps } from '../../forms/FormDialog.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { Whereabouts } from '../Whereabouts.tsx';

export interface DialogProps {
  model: OpenModel;
  onClose: () => void;
}

/** Asks for one change to a model, and shows which server it goes to. */
export function FormDialog({ model, ...props }: DialogProps & FormDialogProps): ReactNode {
  return <PlainDialog {...props} subtitle={<Whereabouts modelRef={model.ref} server={model.server} />} />;
}
