import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/clusters.ts';
import { explainState, STATE_APPEARANCE } from '../cluster/cluster-state.ts';
import { ClusterActions } from '../cluster/ClusterActions.tsx';
import { ClusterFacts } from '../cluster/ClusterFacts.tsx';
import { showCluster } from '../cluster/show-cluster.ts';
import { Button } from '../ui/Button.tsx';
import { PlatformIcon } from '../ui/PlatformIcon.tsx';
import { Badge } from '../ui/Status.tsx';
import styles from './HomeScreen.module.css';

export function ClusterRow({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const appearance = STATE_APPEARANCE[cluster.state];
  const explanation = explainState(cluster);
  return (
    <li className={styles.row} aria-label={cluster.name}>
      <PlatformIcon platform={cluster.platform} />
      <div className={styles.about}>
        <div className={styles.name}>
          <h2>{cluster.name}</h2>
          <Badge {...appearance} />
        </div>
        <p className={styles.facts}>
          <ClusterFacts cluster={cluster} />
        </p>
        {explanation && (
          <p className={styles.explanation} data-tone={appearance.tone === 'good' ? 'idle' : appearance.tone}>
            {explanation}
          </p>
        )}
      </div>
      <div className={styles.actions}>
        <ClusterActions cluster={cluster} compact />
        <Button aria-label={`Open ${cluster.name}`} onPress={() => showCluster(cluster)}>
          Open
        </Button>
      </div>
    </li>
  );
}
