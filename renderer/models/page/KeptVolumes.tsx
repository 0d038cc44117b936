import type { ReactNode } from 'react';
import type { VolumeView } from '../../../shared/common/models/views.ts';
import { Card } from '../../ui/Card.tsx';
import type { Question } from '../dialogs/ModelDialog.tsx';
import styles from './page.module.css';
import { VolumeTable } from './VolumeTable.tsx';

export function KeptVolumes({ volumes, ask }: { volumes: VolumeView[]; ask: (question: Question) => void }): ReactNode {
  return (
    <Card title="Kept volumes" aside="A new application of the same name gets them">
      <div className={styles.kept}>
        <VolumeTable volumes={volumes} ask={ask} />
      </div>
    </Card>
  );
}
