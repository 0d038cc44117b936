import type { ReactNode } from 'react';
import type { VolumeView } from '../../../shared/common/models/views.ts';
import { Button } from '../../ui/Button.tsx';
import { StatusText } from '../../ui/Status.tsx';
import { Table } from '../../ui/Table.tsx';
import type { Appearance } from '../../ui/tone.ts';
import type { Question } from '../dialogs/ModelDialog.tsx';
import styles from './page.module.css';

function volumeAppearance({ bound, kept }: VolumeView): Appearance {
  if (kept) return { tone: 'idle', label: 'Kept' };
  return bound ? { tone: 'good', label: 'Bound' } : { tone: 'info', label: 'Pending' };
}

export function VolumeTable({ volumes, ask }: { volumes: VolumeView[]; ask: (question: Question) => void }): ReactNode {
  return (
    <Table columns={['Volume', 'Status', 'Size', 'Class', 'Claim']}>
      {volumes.map((volume) => (
        <tr key={volume.claim}>
          <th scope="row">
            {volume.storage} <span className={styles.soft}>of {volume.unit}</span>
          </th>
          <td>
            <StatusText {...volumeAppearance(volume)} />
          </td>
          <td>{volume.size}</td>
          <td>{volume.storageClass ?? '–'}</td>
          <td>
            <div className={styles.message}>
              {volume.claim}
              {volume.kept && (
                <Button
                  size="small"
                  aria-label={`Destroy ${volume.claim}`}
                  onPress={() => ask({ about: 'remove-volume', uid: volume.uid })}
                >
                  Destroy
                </Button>
              )}
            </div>
          </td>
        </tr>
      ))}
    </Table>
  );
}
