import { useState, type ReactNode } from 'react';
import type { SecretStorage } from '../../shared/common/answers.ts';
import { TWO_MANAGERS_WARNING } from '../../shared/common/move.ts';
import { PathField } from '../fields/PathField.tsx';
import { TextField } from '../fields/TextField.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import { Section } from '../forms/Section.tsx';
import { StorageChoice } from '../forms/StorageChoice.tsx';
import { useProblems } from '../forms/use-problems.ts';
import { useSubmit } from '../forms/use-submit.ts';
import { call } from '../state/bridge.ts';
import { followRun } from '../state/operations.ts';
import { closeDialog } from './dialogs.ts';

export function RestoreDialog(): ReactNode {
  const [file, setFile] = useState('');
  const [passphrase, setPassphrase] = useState('');
  const [storage, setStorage] = useState<SecretStorage>();
  const { submit, isPending, refusal } = useSubmit();
  const { isTried, passes } = useProblems(!file || !passphrase);

  const restore = (): unknown =>
    passes() &&
    storage &&
    submit(
      call('run.start', { request: { operation: 'restore', file, passphrase, secretStorage: storage } }),
      (run) => {
        closeDialog();
        followRun(run);
      },
    );

  return (
    <FormDialog
      title="Restore a backup"
      intro={`This computer takes over the cluster that the file holds. ${TWO_MANAGERS_WARNING}`}
      isWide
      refusal={refusal}
      submit={{ children: 'Restore', isPending, isDisabled: !storage }}
      onSubmit={restore}
      onClose={closeDialog}
    >
      <PathField
        label="Backup file"
        problem={isTried && !file ? 'Choose the file that Back up saved.' : undefined}
        value={file}
        onChange={setFile}
      />
      <TextField
        label="Passphrase"
        type="password"
        problem={isTried && !passphrase ? 'Give the passphrase that it was saved with.' : undefined}
        value={passphrase}
        onChange={setPassphrase}
      />
      <Section title="Where its secrets are kept">
        <StorageChoice value={storage} onChange={setStorage} />
      </Section>
    </FormDialog>
  );
}
