import type { ReactNode } from 'react';
import { useClusterOfDialog } from '../state/app.ts';
import { useSecretsPrompt } from '../state/request-run.ts';
import { BackupDialog } from './BackupDialog.tsx';
import { CredentialsDialog } from './CredentialsDialog.tsx';
import { closeDialog, useDialog, type CloudDialog, type DialogProps } from './dialogs.ts';
import { MoveDialog } from './MoveDialog.tsx';
import { RestoreDialog } from './RestoreDialog.tsx';
import { ScaleDialog } from './ScaleDialog.tsx';
import { SecretsDialog } from './SecretsDialog.tsx';
import { TakeBackDialog } from './TakeBackDialog.tsx';
import { UpgradeDialog } from './UpgradeDialog.tsx';

const DIALOGS: Record<CloudDialog, (props: DialogProps) => ReactNode> = {
  scale: ScaleDialog,
  upgrade: UpgradeDialog,
  move: MoveDialog,
  'take-back': TakeBackDialog,
  backup: BackupDialog,
  credentials: CredentialsDialog,
};

/** The question for secrets comes last, since it lies over the dialog that caused it. */
export function CloudDialogs(): ReactNode {
  const { open } = useDialog();
  const { prompt } = useSecretsPrompt();
  return (
    <>
      {open && (open.dialog === 'restore' ? <RestoreDialog /> : <ClusterDialog {...open} />)}
      {prompt && <SecretsDialog {...prompt} />}
    </>
  );
}

function ClusterDialog({ dialog, name }: { dialog: CloudDialog; name: string }): ReactNode {
  const cluster = useClusterOfDialog(name, closeDialog);
  const Dialog = DIALOGS[dialog];
  return cluster?.cloud && <Dialog cluster={cluster} cloud={cluster.cloud} />;
}
