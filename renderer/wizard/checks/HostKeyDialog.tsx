import type { ReactNode } from 'react';
import type { HostKey } from '../../../shared/common/checks.ts';
import type { Result } from '../../../shared/common/ipc/contract.ts';
import { FormDialog } from '../../forms/FormDialog.tsx';
import { Part } from '../../forms/Review.tsx';
import { useSubmit } from '../../forms/use-submit.ts';
import { Command } from '../../ui/Command.tsx';

interface Props {
  hostKey: HostKey;
  approve: (key: Pick<HostKey, 'address' | 'fingerprint'>) => Promise<Result<void>>;
  onApproved: () => unknown;
  onClose: () => void;
}

/** Shows a host's unknown key, and adds it to the user's known_hosts if they approve it. */
export function HostKeyDialog({ hostKey, approve, onApproved, onClose }: Props): ReactNode {
  const { address, name, type, fingerprint, file } = hostKey;
  const { submit, isPending, refusal } = useSubmit();
  function approved(): void {
    onClose();
    onApproved();
  }
  return (
    <FormDialog
      title={`Is this the key of ${name}?`}
      intro={`Approve it only if the fingerprint is the one that the host itself shows. The key then goes into ${file}.`}
      isWide
      refusal={refusal}
      refusalTitle="The key was not added"
      submit={{ children: 'Approve the key', isPending }}
      onSubmit={() => submit(approve({ address, fingerprint }), approved)}
      onClose={onClose}
    >
      <Part title={`${type} fingerprint`}>
        <code>{fingerprint}</code>
      </Part>
      <Part title="To compare, run this at the host’s console">
        <Command text={`ssh-keygen -lf /etc/ssh/ssh_host_${type.toLowerCase()}_key.pub`} />
      </Part>
    </FormDialog>
  );
}
