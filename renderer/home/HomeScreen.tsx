import { ArchiveRestore, FileUp, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { askToRestore } from '../operations/dialogs.ts';
import { explainState, isUp, STATE_APPEARANCE } from '../cluster/cluster-state.ts';
import { ClusterActions } from '../cluster/ClusterActions.tsx';
import { ClusterFacts } from '../cluster/ClusterFacts.tsx';
import { showCluster } from '../cluster/show-cluster.ts';
import { useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { Page } from '../ui/Page.tsx';
import { PlatformIcon } from '../ui/PlatformIcon.tsx';
import { Row, Rows } from '../ui/Rows.tsx';
import { loadAnswers, openWizard } from '../wizard/draft.ts';
import { Welcome } from './Welcome.tsx';

export function HomeScreen(): ReactNode {
  const clusters = useApp((state) => state.clusters) ?? [];
  if (clusters.length === 0) return <Welcome />;

  const running = clusters.filter(isUp).length;
  return (
    <Page
      title="Clusters"
      subtitle={`${formatCount(clusters.length, 'cluster')}, ${running || 'none'} running. Clusters keep running when you quit Slipway.`}
      actions={
        <>
          <Button icon={ArchiveRestore} onPress={askToRestore}>
            Restore
          </Button>
          <Button icon={FileUp} onPress={loadAnswers}>
            Load answers
          </Button>
          <Button variant="primary" icon={Plus} onPress={openWizard}>
            New cluster
          </Button>
        </>
      }
    >
      <Rows label="Clusters">
        {clusters.map((cluster) => (
          <ClusterRow key={cluster.name} cluster={cluster} />
        ))}
      </Rows>
    </Page>
  );
}

function ClusterRow({ cluster }: { cluster: ClusterSummary }): ReactNode {
  return (
    <Row
      tile={<PlatformIcon platform={cluster.platform} />}
      name={cluster.name}
      appearance={STATE_APPEARANCE[cluster.state]}
      facts={<ClusterFacts cluster={cluster} />}
      explanation={explainState(cluster)}
      actions={
        <>
          <ClusterActions cluster={cluster} compact />
          <Button aria-label={`Open ${cluster.name}`} onPress={() => showCluster(cluster)}>
            Open
          </Button>
        </>
      }
    />
  );
}
