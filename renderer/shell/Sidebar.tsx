import { Boxes, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, VisuallyHidden } from 'react-aria-components';
import { STATE_APPEARANCE } from '../cluster/cluster-state.ts';
import { showCluster } from '../cluster/show-cluster.ts';
import { useApp } from '../state/app.ts';
import { goHome, useRoute } from '../state/route.ts';
import { openWizard } from '../wizard/draft.ts';
import { Logo } from './Logo.tsx';
import styles from './Sidebar.module.css';

export function Sidebar(): ReactNode {
  const { route } = useRoute();
  const clusters = useApp((state) => state.clusters);
  const version = useApp((state) => state.info?.version);

  return (
    <nav className={styles.sidebar} aria-label="Main">
      <div className={styles.brand}>
        <Logo />
        Slipway
      </div>
      <Item isCurrent={route.screen === 'home'} onPress={goHome}>
        <Boxes aria-hidden />
        Clusters
      </Item>
      <ul className={styles.clusters}>
        {clusters?.map((cluster) => (
          <li key={cluster.name}>
            <Item isCurrent={'name' in route && route.name === cluster.name} onPress={() => showCluster(cluster)}>
              <span className={styles.dot} data-tone={STATE_APPEARANCE[cluster.state].tone} />
              <span className={styles.name} title={cluster.name}>
                {cluster.name}
              </span>
              <VisuallyHidden elementType="span">{STATE_APPEARANCE[cluster.state].label}</VisuallyHidden>
            </Item>
          </li>
        ))}
      </ul>
      <Item isCurrent={route.screen === 'wizard'} onPress={openWizard}>
        <Plus aria-hidden />
        New cluster
      </Item>
      {version && <p className={styles.version}>Version {version}</p>}
    </nav>
  );
}

function Item(props: { isCurrent: boolean; onPress: () => void; children: ReactNode }): ReactNode {
  return (
    <Button className={styles.item} aria-current={props.isCurrent ? 'page' : undefined} onPress={props.onPress}>
      {props.children}
    </Button>
  );
}
