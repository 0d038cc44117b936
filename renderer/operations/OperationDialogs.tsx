import { type ReactNode, useEffect, useRef, useState } from 'react';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { useClusterOfDialog } from '../state/app.ts';
import { type SecretsPrompt, useSecretsPrompt } from '../state/request-run.ts';
import { BackupDialog } from './BackupDialog.tsx';
import styles from './operations.module.css';
import { CredentialsDialog } from './CredentialsDialog.tsx';
import { closeDialog, useDialog, type OperationDialog, type DialogProps } from './dialogs.ts';
import { MoveDialog, TakeBackDialog } from './MoveDialog.tsx';
import { QuestionList } from './QuestionList.tsx';
import { RenewDialog } from './RenewDialog.tsx';
import { RestoreDialog } from './RestoreDialog.tsx';
import { ScaleDialog } from './ScaleDialog.tsx';
import { UpgradeDialog } from './UpgradeDialog.tsx';

const DIALOGS: Record<OperationDialog, (props: DialogProps) => ReactNode> = {
  scale: ScaleDialog,
  upgrade: UpgradeDialog,
  renew: RenewDialog,
  move: MoveDialog,
  'take-back': TakeBackDialog,
  backup: BackupDialog,
  credentials: CredentialsDialog,
};

/** The secrets dialog comes last, so that it lies over the dialog that caused it. */
export function OperationDialogs(): ReactNode {
  const { open } = useDialog();
  const { prompt } = useSecretsPrompt();
  return (
    <>
      {open && (open.dialog === 'restore' ? <RestoreDialog /> : <ClusterDialog {...open} />)}
      {prompt && <SecretsDialog {...prompt} />}
    </>
  );
}

function ClusterDialog({ dialog, name }: { dialog: OperationDialog; name: string }): ReactNode {
  const cluster = useClusterOfDialog(name, closeDialog);
  const Dialog = DIALOGS[dialog];
  return cluster?.machines && <Dialog cluster={cluster} machines={cluster.machines} />;
}

function SecretsDialog({ name, questions, answer }: SecretsPrompt): ReactNode {
  const [values, setValues] = useState<Record<string, string>>({});
  const fields = useRef<HTMLDivElement>(null);
  // Not autoFocus, which comes so early that a dialog underneath takes the focus back.
  useEffect(() => fields.current?.querySelector<HTMLElement>('input, textarea')?.focus(), []);
  const missing = questions
    .filter(({ variable }) => !values[variable])
    .map(({ variable }) => ({ field: `variables.${variable}`, message: 'The run needs this.' }));
  const { isTried, passes } = useProblems(missing.length > 0);
  return (
    <FormDialog
      title={`Secrets for ${name}`}
      intro="Slipway does not have these. It uses them for this run, and asks again next time."
      refusal={undefined}
      submit={{ children: 'Continue' }}
      onSubmit={() => passes() && answer(values)}
      onClose={() => answer(undefined)}
    >
      <div ref={fields} className={styles.fields}>
        <QuestionList questions={questions} problems={isTried ? missing : []} values={values} onChange={setValues} />
      </div>
    </FormDialog>
  );
}
