import type { ReactNode } from 'react';
import type { VolumeView } from '../../../shared/models/views.ts';
import { Card } from '../../ui/Card.tsx';
import styles from './page.module.css';
import { VolumeTable } from './VolumeTable.tsx';

export function KeptVolumes({ volumes }: { volumes: VolumeView[] }): ReactNode {
  return (
    <Card title="Kept volumes" aside="A new application of the same name gets them">
      <div className={styles.kept}>
        <VolumeTable volumes={volumes} />
      </div>
    </Card>
  );
}
