import type { ReactNode } from 'react';
import type { ApplicationView, VolumeView } from '../../../shared/models/views.ts';
import { StatusText } from '../../ui/Status.tsx';
import { Table } from '../../ui/Table.tsx';
import { volumeAppearance } from '../appearance.ts';
import styles from './page.module.css';

export function VolumeTable({
  volumes,
  application,
}: {
  volumes: VolumeView[];
  application?: ApplicationView;
}): ReactNode {
  return (
    <Table columns={['Volume', 'Status', 'Size', 'Class', 'Claim']}>
      {volumes.map((volume) => (
        <tr key={volume.claim}>
          <th scope="row">
            {volume.storage} <span className={styles.soft}>of {volume.unit}</span>
          </th>
          <td>
            <StatusText {...volumeAppearance(volume, application)} />
          </td>
          <td>{volume.size}</td>
          <td>{volume.storageClass ?? '–'}</td>
          <td>
            <div className={styles.message}>{volume.claim}</div>
          </td>
        </tr>
      ))}
    </Table>
  );
}
