import { useState, type ReactNode } from 'react';
import { create } from 'zustand';
import type { VolumeChoice } from '../../shared/common/cluster-contents.ts';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { Checkbox } from '../fields/Checkbox.tsx';
import { ConfirmName } from '../fields/ConfirmName.tsx';
import { FormDialog } from '../forms/FormDialog.tsx';
import styles from '../forms/forms.module.css';
import { useSubmit } from '../forms/use-submit.ts';
import { useClusterOfDialog } from '../state/app.ts';
import { followRun } from '../state/operations.ts';
import { requestRun } from '../state/request-run.ts';
import { goHome } from '../state/route.ts';
import { useQuery } from '../state/use-query.ts';
import { Notice } from '../ui/Notice.tsx';
import { ABANDON, describeDelete, lastResort, usualWay } from './delete-wording.ts';
import { DeleteContents } from './DeleteContents.tsx';

const useTarget = create<{ name?: string }>(() => ({}));

export const askToDelete = (name: string): void => useTarget.setState({ name });
const close = (): void => useTarget.setState({ name: undefined });

export function DeleteDialog(): ReactNode {
  const { name } = useTarget();
  const cluster = useClusterOfDialog(name, close);
  return cluster && <DeleteForm cluster={cluster} />;
}

function DeleteForm({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { name, cloud, machines } = cluster;
  const [typed, setTyped] = useState('');
  const [isResorting, setIsResorting] = useState(false);
  const { submit, isPending, refusal } = useSubmit();
  // Only the engine can tell that an unreadable cluster is in a cloud.
  const [wasWarned, setWasWarned] = useState(false);
  if (refusal?.code === 'may-cost' && !wasWarned) setWasWarned(true);
  const resort = wasWarned ? ABANDON : lastResort(cluster);
  const way = isResorting && resort ? resort.way : usualWay(cluster);
  const { result, refetch } = useQuery('cluster.contents', { name });
  const preview = result?.ok && way !== 'abandon' ? result.value : undefined;
  const isLooking = !result && way === 'delete';
  const isAsked = Boolean(machines && preview?.volumes.length);
  const [choice, setChoice] = useState<VolumeChoice>();

  async function request(): ReturnType<typeof requestRun> {
    const outcome = await requestRun({
      operation: 'delete',
      name,
      force: way !== 'delete',
      abandon: way === 'abandon',
      storage: isAsked ? choice : undefined,
      shown: preview?.volumes.map(({ uid }) => uid) ?? [],
    });
    if (outcome?.ok !== false || !outcome.failure.problems?.some(({ field }) => field === 'storage')) return outcome;
    // The volumes have changed since the user chose, so the choice is void.
    setChoice(undefined);
    refetch();
    const words = { message: 'Its volumes are no longer as they were listed.', remedy: 'Look at the list again.' };
    return { ok: false, failure: { ...outcome.failure, ...words } };
  }

  const confirm = (): Promise<void> =>
    submit(request(), (run) => {
      close();
      // Machines take a while to go, and may leave something to say.
      if (run && (machines || way === 'abandon')) followRun(run);
      else goHome();
    });
  const isDisabled = typed !== name || isLooking || (isAsked && !choice);

  const verb = way === 'abandon' ? 'Forget' : 'Delete';

  return (
    <FormDialog
      title={`${verb} ${name}?`}
      isWide
      intro={describeDelete(cluster, way)}
      refusal={refusal?.code === 'may-cost' ? undefined : refusal}
      refusalTitle="The cluster was not deleted"
      closeLabel="Keep cluster"
      submit={{ children: `${verb} cluster`, variant: 'danger', isPending, isDisabled }}
      onSubmit={confirm}
      onClose={close}
    >
      {wasWarned && way !== 'abandon' && (
        <Notice tone="warn" title="It may still have machines in a cloud">
          <p>Only its files here can delete them, so Slipway has kept those.</p>
        </Notice>
      )}
      {isLooking && (
        <p className={styles.help} role="status">
          Looking for its {cloud && 'load balancers and '}volumes…
        </p>
      )}
      {preview && <DeleteContents preview={preview} isAsked={isAsked} choice={choice} onChoose={setChoice} />}
      <ConfirmName name={name} value={typed} onChange={setTyped} />
      {resort && (
        <Checkbox label={resort.label} help={resort.help} isSelected={isResorting} onChange={setIsResorting} />
      )}
    </FormDialog>
  );
}
