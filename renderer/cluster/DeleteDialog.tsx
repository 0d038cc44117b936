import { useEffect, useState, type ReactNode } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { create } from 'zustand';
import type { ClusterSummary } from '../../shared/clusters.ts';
import { useSubmit } from '../forms/use-submit.ts';
import { useCluster } from '../state/app.ts';
import { followRun } from '../state/operations.ts';
import { requestRun } from '../state/request-run.ts';
import { goHome } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Checkbox } from '../ui/Checkbox.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { TextField } from '../ui/TextField.tsx';
import { ABANDON, describeDelete, lastResort, usualWay } from './delete-wording.ts';
import styles from './DeleteDialog.module.css';

const useTarget = create<{ name?: string }>(() => ({}));

export const askToDelete = (name: string): void => useTarget.setState({ name });
const close = (): void => useTarget.setState({ name: undefined });

export function DeleteDialog(): ReactNode {
  const { name } = useTarget();
  const cluster = useCluster(name ?? '');
  const isGone = name !== undefined && !cluster;
  // Or it would open again for the next cluster of that name.
  useEffect(() => void (isGone && close()), [isGone]);
  if (!cluster) return null;
  return (
    <ModalOverlay className={styles.overlay} isOpen isDismissable onOpenChange={close}>
      <Modal className={styles.modal}>
        <Dialog role="alertdialog">
          <DeleteForm cluster={cluster} />
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function DeleteForm({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { name, cloud } = cluster;
  const [typed, setTyped] = useState('');
  const [isResorting, setIsResorting] = useState(false);
  const { submit, isPending, refusal } = useSubmit();
  // Only the engine can tell that an unreadable cluster is in a cloud.
  const [wasWarned, setWasWarned] = useState(false);
  if (refusal?.code === 'may-cost' && !wasWarned) setWasWarned(true);
  const resort = wasWarned ? ABANDON : lastResort(cluster);
  const way = isResorting && resort ? resort.way : usualWay(cluster);

  const confirm = (): Promise<void> =>
    submit(requestRun(name, { operation: 'delete', force: way !== 'delete', abandon: way === 'abandon' }), (run) => {
      close();
      // A cloud takes minutes, and may have something to say.
      if (run && (cloud || way === 'abandon')) followRun(run);
      else goHome();
    });

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        if (typed === name && !isPending) void confirm();
      }}
    >
      <div>
        <Heading slot="title">
          {way === 'abandon' ? 'Forget' : 'Delete'} {name}?
        </Heading>
        <p className={styles.warning} aria-live="polite">
          {describeDelete(cluster, way)}
        </p>
      </div>
      {wasWarned && way !== 'abandon' && (
        <Notice tone="warn" title="It may still have machines in a cloud">
          <p>Only its files here can delete them, so Slipway has kept those.</p>
        </Notice>
      )}
      {refusal && refusal.code !== 'may-cost' && (
        <FailureNotice title="The cluster was not deleted" failure={refusal} />
      )}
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
      {resort && (
        <Checkbox label={resort.label} help={resort.help} isSelected={isResorting} onChange={setIsResorting} />
      )}
      <div className={styles.buttons}>
        <Button onPress={close}>Keep cluster</Button>
        <Button type="submit" variant="danger" isDisabled={typed !== name} isPending={isPending}>
          {way === 'abandon' ? 'Forget' : 'Delete'} cluster
        </Button>
      </div>
    </form>
  );
}
