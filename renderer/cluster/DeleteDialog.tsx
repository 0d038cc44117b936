import { useState, type ReactNode } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { create } from 'zustand';
import type { ClusterSummary } from '../../shared/clusters.ts';
import type { Failure } from '../../shared/errors.ts';
import { useCluster } from '../state/app.ts';
import { call } from '../state/bridge.ts';
import { goHome } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Checkbox } from '../ui/Checkbox.tsx';
import { FailureNotice } from '../ui/Notice.tsx';
import { TextField } from '../ui/TextField.tsx';
import styles from './DeleteDialog.module.css';

const useTarget = create<{ name?: string }>(() => ({}));

export const askToDelete = (name: string): void => useTarget.setState({ name });
const close = (): void => useTarget.setState({ name: undefined });

export function DeleteDialog(): ReactNode {
  const { name } = useTarget();
  if (name === undefined) return null;
  return (
    <ModalOverlay className={styles.overlay} isOpen isDismissable onOpenChange={close}>
      <Modal className={styles.modal}>
        <Dialog role="alertdialog">
          <DeleteForm name={name} />
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function DeleteForm({ name }: { name: string }): ReactNode {
  const cluster = useCluster(name);
  const [typed, setTyped] = useState('');
  const [force, setForce] = useState(false);
  const [isPending, setIsPending] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const isUnreadable = cluster?.state === 'unreadable';

  async function confirm(): Promise<void> {
    setIsPending(true);
    const result = await call('cluster.delete', { name, force: force || isUnreadable });
    setIsPending(false);
    if (!result.ok) return setFailure(result.failure);
    close();
    goHome();
  }

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        if (typed === name && !isPending) void confirm();
      }}
    >
      <div>
        <Heading slot="title">Delete {name}?</Heading>
        <p className={styles.warning}>
          {isUnreadable && 'Slipway cannot read this cluster, so it removes its files without asking Cluster API. '}
          Its workloads, volumes and logs are removed for good. This cannot be undone.
        </p>
      </div>
      {failure && <FailureNotice title="The cluster was not deleted" failure={failure} />}
      <TextField
        label={
          <>
            Type <code>{name}</code> to confirm
          </>
        }
        autoFocus
        value={typed}
        onChange={setTyped}
      />
      {mayNeedForce(cluster) && (
        <Checkbox
          label="Skip Cluster API"
          help="Stops the cluster and removes its files directly. Use it when deleting keeps failing."
          isSelected={force}
          onChange={setForce}
        />
      )}
      <div className={styles.buttons}>
        <Button onPress={close}>Keep cluster</Button>
        <Button type="submit" variant="danger" isDisabled={typed !== name} isPending={isPending}>
          Delete cluster
        </Button>
      </div>
    </form>
  );
}

function mayNeedForce(cluster: ClusterSummary | undefined): boolean {
  return cluster?.state === 'failed' || cluster?.unfinished === 'delete';
}
