import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { explainState, STATE_APPEARANCE } from '../cluster/cluster-state.ts';
import { ClusterActions } from '../cluster/ClusterActions.tsx';
import { ClusterFacts } from '../cluster/ClusterFacts.tsx';
import { showCluster } from '../cluster/show-cluster.ts';
import { Button } from '../ui/Button.tsx';
import { PlatformIcon } from '../ui/PlatformIcon.tsx';
import { Row } from '../ui/Rows.tsx';

export function ClusterRow({ cluster }: { cluster: ClusterSummary }): ReactNode {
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
