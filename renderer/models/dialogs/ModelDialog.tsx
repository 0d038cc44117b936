import { useEffect, type ReactNode } from 'react';
import { ActionDialog } from './ActionDialog.tsx';
import { ConfigureDialog } from './ConfigureDialog.tsx';
import { ExportDialog } from './ExportDialog.tsx';
import type { DialogProps } from './ModelFormDialog.tsx';
import { RelateDialog, UnrelateDialog } from './RelateDialog.tsx';
import { RemoveApplicationDialog, RemoveModelDialog, RemoveVolumeDialog } from './RemoveDialogs.tsx';
import { ResolveDialog } from './ResolveDialog.tsx';
import { ScaleDialog } from './ScaleDialog.tsx';

/** Which dialog is open. `name` is an application's name. */
export type Question =
  | { about: 'remove-model' }
  | { about: 'export' }
  | { about: 'remove-volume'; uid: string }
  | { about: 'unrelate'; relation: number }
  | { about: 'configure' | 'scale' | 'action' | 'remove'; name: string }
  | { about: 'relate'; name: string; other: string }
  | { about: 'resolve'; name: string; unit: string };

/** Closes by itself once its application, unit, relation or volume has gone. */
export function ModelDialog({ question, ...props }: DialogProps & { question: Question }): ReactNode {
  const { onClose } = props;
  const dialog = dialogFor(question, props);
  const isAboutNothing = !dialog;
  useEffect(() => {
    if (isAboutNothing) onClose();
  }, [isAboutNothing, onClose]);
  return dialog;
}

function dialogFor(question: Question, props: DialogProps): ReactNode {
  const { applications, relations, keptVolumes = [] } = props.model;
  if (question.about === 'remove-model') return <RemoveModelDialog {...props} />;
  if (question.about === 'export') return <ExportDialog {...props} />;
  if (question.about === 'remove-volume') {
    const all = [...keptVolumes, ...applications.flatMap(({ volumes = [] }) => volumes)];
    const volume = all.find(({ uid, kept }) => kept && uid === question.uid);
    return volume && <RemoveVolumeDialog {...props} volume={volume} />;
  }
  if (question.about === 'unrelate') {
    const relation = relations?.find(({ id }) => id === question.relation);
    return relation && <UnrelateDialog {...props} relation={relation} />;
  }

  const application = applications.find(({ name }) => name === question.name);
  if (!application) return null;
  const { name, wanted, units, status, volumes = [] } = application;
  switch (question.about) {
    case 'configure':
      return wanted && <ConfigureDialog {...props} name={name} wanted={wanted} />;
    case 'scale':
      return wanted && <ScaleDialog {...props} name={name} scale={wanted.scale} volumes={volumes} />;
    case 'action':
      return (
        wanted && <ActionDialog {...props} name={name} charm={wanted.charm} units={units} leader={status?.leader} />
      );
    case 'remove':
      return <RemoveApplicationDialog {...props} name={name} />;
    case 'relate': {
      const other = applications.find((one) => one.name === question.other);
      return other && <RelateDialog {...props} one={application} other={other} />;
    }
    case 'resolve': {
      const unit = units.find((one) => one.name === question.unit);
      return unit && <ResolveDialog {...props} unit={unit} />;
    }
  }
}
