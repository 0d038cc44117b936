import { type ReactNode, useState } from 'react';
import { ADDON_STATES, type AddonStatus } from '../../shared/common/addons.ts';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { FormDialog } from '../forms/FormDialog.tsx';
import { useSubmit } from '../forms/use-submit.ts';
import { addAddon, adopt } from '../state/operations.ts';
import { requestRun } from '../state/request-run.ts';
import { useTopic } from '../state/use-topic.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { StatusText } from '../ui/Status.tsx';
import { Table } from '../ui/Table.tsx';
import type { Tone } from '../ui/tone.ts';
import styles from './Addons.module.css';

const TONES: Record<AddonStatus['state'], Tone> = {
  ready: 'good',
  'not-ready': 'warn',
  absent: 'idle',
  unknown: 'idle',
};

/** Adding is also how one is updated and repaired. */
function addingLabel({ state, available, hasUpdate }: AddonStatus): string | undefined {
  if (!available || state === 'unknown') return undefined;
  if (state === 'absent') return 'Add';
  if (hasUpdate) return 'Update';
  return state === 'not-ready' ? 'Repair' : undefined;
}

export function Addons({ cluster: { name, busy } }: { cluster: ClusterSummary }): ReactNode {
  const { addons = [] } = useTopic('addons', { name }) ?? {};
  const [removing, setRemoving] = useState<AddonStatus>();
  const [isStarting, setIsStarting] = useState(false);
  const isPending = isStarting || busy !== undefined;
  async function add(addon: string): Promise<void> {
    setIsStarting(true);
    await addAddon(name, addon);
    setIsStarting(false);
  }
  if (addons.length === 0) return null;
  return (
    <Card title="Add-ons">
      {removing && <RemoveDialog cluster={name} addon={removing} onClose={() => setRemoving(undefined)} />}
      <Table columns={['Name', 'Status', 'Version', '']}>
        {addons.map((addon) => (
          <Row
            key={addon.name}
            addon={addon}
            isPending={isPending}
            onAdd={() => void add(addon.name)}
            onRemove={() => setRemoving(addon)}
          />
        ))}
      </Table>
    </Card>
  );
}

interface RowProps {
  addon: AddonStatus;
  isPending: boolean;
  onAdd: () => void;
  onRemove: () => void;
}

function Row({ addon, isPending, onAdd, onRemove }: RowProps): ReactNode {
  const { name, title, summary, essential, state, problem, version, available, hasUpdate } = addon;
  const adding = addingLabel(addon);
  const isThere = state === 'ready' || state === 'not-ready';
  return (
    <tr>
      <th scope="row">
        {name}
        <p className={styles.detail}>{summary}</p>
      </th>
      <td>
        <StatusText tone={TONES[state]} label={ADDON_STATES[state]} />
        {problem && <p className={styles.detail}>{problem}</p>}
      </td>
      <td>
        {version ?? (state === 'absent' && available)}
        <p className={styles.detail}>{hasUpdate ? `${title} ${available} is available` : title}</p>
      </td>
      <td>
        <div className={styles.buttons}>
          {adding && (
            <Button size="small" aria-label={`${adding} ${name}`} isPending={isPending} onPress={onAdd}>
              {adding}
            </Button>
          )}
          {isThere && !essential && (
            <Button size="small" aria-label={`Remove ${name}`} isPending={isPending} onPress={onRemove}>
              Remove
            </Button>
          )}
          {isThere && essential && !adding && (
            <span className={styles.detail} title={essential}>
              Always needed
            </span>
          )}
        </div>
      </td>
    </tr>
  );
}

function RemoveDialog({
  cluster,
  addon,
  onClose,
}: {
  cluster: string;
  addon: AddonStatus;
  onClose: () => void;
}): ReactNode {
  const { submit, isPending, refusal } = useSubmit();
  const remove = (): Promise<void> =>
    submit(requestRun({ operation: 'remove-addon', name: cluster, addon: addon.name }), (run) => {
      onClose();
      adopt(run);
    });
  return (
    <FormDialog
      title={`Remove ${addon.name} from ${cluster}?`}
      intro="Its pods stop, and its objects are deleted. No data is destroyed, and you can add it again."
      refusal={refusal}
      submit={{ children: 'Remove', variant: 'danger', isPending }}
      onSubmit={remove}
      onClose={onClose}
    />
  );
}
