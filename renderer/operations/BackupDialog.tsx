import { useState, type ReactNode } from 'react';
import { MIN_PASSPHRASE_LENGTH } from '../../shared/common/move.ts';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { attempt } from '../state/bridge.ts';
import type { DialogProps } from './dialogs.ts';
import { useRequest } from './use-request.ts';

export function BackupDialog({ cluster: { name } }: DialogProps): ReactNode {
  const [passphrase, setPassphrase] = useState('');
  const [again, setAgain] = useState('');
  const { start, isPending, dialog } = useRequest();
  const isShort = passphrase.length < MIN_PASSPHRASE_LENGTH;
  const { isTried, passes } = useProblems(isShort || again !== passphrase);
  const backUp = (output: string | undefined): unknown =>
    output && start({ operation: 'backup', name, output, passphrase, overwrite: true });

  return (
    <FormDialog
      {...dialog}
      title={`Back up ${name}`}
      intro="With this file, another computer can manage and delete the cluster. It holds the credentials and the cluster’s keys, encrypted, and none of its workloads or data."
      submit={{ children: 'Save backup…', isPending }}
      onSubmit={() => passes() && attempt('backup.pick', { name }, backUp)}
    >
      <TextField
        label="Passphrase"
        type="password"
        autoFocus
        help="Without it, nobody can open the file."
        problem={isTried && isShort ? `Use at least ${MIN_PASSPHRASE_LENGTH} characters.` : undefined}
        value={passphrase}
        onChange={setPassphrase}
      />
      <TextField
        label="Passphrase again"
        type="password"
        problem={isTried && again !== passphrase ? 'The two differ.' : undefined}
        value={again}
        onChange={setAgain}
      />
    </FormDialog>
  );
}
