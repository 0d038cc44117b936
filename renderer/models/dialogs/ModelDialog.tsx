import { useEffect, type ReactNode } from 'react';
import { ActionDialog } from './ActionDialog.tsx';
import { ConfigureDialog } from './ConfigureDialog.tsx';
import type { DialogProps } from './FormDialog.tsx';
import { RemoveApplicationDialog, RemoveModelDialog } from './RemoveDialogs.tsx';
import { ResolveDialog } from './ResolveDialog.tsx';
import { ScaleDialog } from './ScaleDialog.tsx';

/** `name` is an application's. */
export type Question =
  | { about: 'remove-model' }
  | { about: 'configure' | 'scale' | 'action' | 'remove'; name: string }
  | { about: 'resolve'; name: string; unit: string };

export function ModelDialog({ question, ...props }: DialogProps & { question: Question }): ReactNode {
  const { model, onClose } = props;
  const application = model.applications.find(({ name }) => 'name' in question && name === question.name);
  const isAboutNothing = 'name' in question && !application;
  useEffect(() => {
    if (isAboutNothing) onClose();
  }, [isAboutNothing, onClose]);

  if (question.about === 'remove-model') return <RemoveModelDialog {...props} />;
  if (!application) return null;
  const { name, wanted, units, status } = application;
  switch (question.about) {
    case 'configure':
      return wanted && <ConfigureDialog {...props} name={name} wanted={wanted} />;
    case 'scale':
      return wanted && <ScaleDialog {...props} name={name} scale={wanted.scale} />;
    case 'action':
      return (
        wanted && <ActionDialog {...props} name={name} charm={wanted.charm} units={units} leader={status?.leader} />
      );
    case 'remove':
      return <RemoveApplicationDialog {...props} application={application} />;
    case 'resolve': {
      const unit = units.find((one) => one.name === question.unit);
      return unit && <ResolveDialog {...props} unit={unit} />;
    }
  }
}
