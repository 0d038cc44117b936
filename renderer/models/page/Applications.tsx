import { PackagePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { VolumeView } from '../../../shared/common/models/views.ts';
import { useTopic } from '../../state/use-topic.ts';
import { Card } from '../../ui/Card.tsx';
import { Empty } from '../../ui/Empty.tsx';
import type { Question } from '../dialogs/ModelDialog.tsx';
import type { OpenModel } from '../LiveModel.tsx';
import { ApplicationCard } from './ApplicationCard.tsx';
import styles from './page.module.css';
import { VolumeTable } from './VolumeTable.tsx';

interface Props {
  model: OpenModel;
  /** The button that leads to the first application. */
  deploy: ReactNode;
  ask: (question: Question) => void;
}

export function Applications({ model, deploy, ask }: Props): ReactNode {
  const { ref, summary, applications, relations = [], keptVolumes } = model;
  const forwards = useTopic('forwards', ref);
  return (
    <>
      {applications.map((application) => (
        <ApplicationCard
          key={application.name}
          modelRef={ref}
          application={application}
          relations={relations}
          forward={forwards?.find((one) => one.application === application.name)}
          ask={ask}
        />
      ))}
      {applications.length === 0 && (
        <Empty
          icon={PackagePlus}
          title="No applications yet"
          text={
            summary.madeBy === 'slipway'
              ? 'Deploy a charm or a bundle of your own, a charm from Charmhub, or one of the examples that come with Slipway.'
              : 'Juju has put no operators in this model.'
          }
        >
          {deploy}
        </Empty>
      )}
      {keptVolumes && <KeptVolumes volumes={keptVolumes} ask={ask} />}
    </>
  );
}

function KeptVolumes({ volumes, ask }: { volumes: VolumeView[]; ask: (question: Question) => void }): ReactNode {
  return (
    <Card title="Kept volumes" aside="A new application of the same name gets them">
      <div className={styles.kept}>
        <VolumeTable volumes={volumes} ask={ask} />
      </div>
    </Card>
  );
}
