import { Boxes, History, Info, Layers, Plus, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components/Button';
import { VisuallyHidden } from 'react-aria-components/VisuallyHidden';
import { STATE_APPEARANCE } from '../cluster/cluster-state.ts';
import { showCluster } from '../cluster/show-cluster.ts';
import { showAbout } from '../help/dialogs.ts';
import { isSameModel, openAddModel, openModel, showModels, useModels } from '../models/navigation.ts';
import { targetName } from '../models/targets.ts';
import { useApp } from '../state/app.ts';
import { goHome, showHistory, useRoute } from '../state/route.ts';
import { showSettings } from '../state/settings.ts';
import { Dot } from '../ui/Status.tsx';
import { openWizard } from '../wizard/draft.ts';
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
              <Dot tone={STATE_APPEARANCE[cluster.state].tone} />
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
      <ModelItems />
      <div className={styles.foot}>
        <Item isCurrent={route.screen === 'history' || route.screen === 'past-run'} onPress={showHistory}>
          <History aria-hidden />
          History
        </Item>
        <Item isCurrent={route.screen === 'settings'} onPress={showSettings}>
          <Settings aria-hidden />
          Settings
        </Item>
        <Item isCurrent={false} onPress={showAbout}>
          <Info aria-hidden />
          About <span className={styles.version}>{version}</span>
        </Item>
      </div>
    </nav>
  );
}

function ModelItems(): ReactNode {
  const { route } = useRoute();
  const opened = useModels((state) => state.opened);
  return (
    <>
      <hr className={styles.divider} />
      <Item isCurrent={route.screen === 'models'} onPress={showModels}>
        <Layers aria-hidden />
        Models
      </Item>
      <ul className={styles.clusters}>
        {opened.map((ref) => (
          <li key={JSON.stringify(ref)}>
            <Item isCurrent={'ref' in route && isSameModel(route.ref, ref)} onPress={() => openModel(ref)}>
              <span className={styles.model} title={`${ref.model} on ${targetName(ref.target)}`}>
                {ref.model} <small>on {targetName(ref.target)}</small>
              </span>
            </Item>
          </li>
        ))}
      </ul>
      <Item isCurrent={route.screen === 'add-model'} onPress={openAddModel}>
        <Plus aria-hidden />
        Add model
      </Item>
    </>
  );
}

function Item(props: { isCurrent: boolean; onPress: () => void; children: ReactNode }): ReactNode {
  return (
    <Button className={styles.item} aria-current={props.isCurrent ? 'page' : undefined} onPress={props.onPress}>
      {props.children}
    </Button>
  );
}

/** The app icon's ship and slipway, without its tile. */
function Logo(): ReactNode {
  return (
    <svg width="30" height="30" viewBox="72 72 368 368" aria-hidden>
      <g transform="translate(0 -18) rotate(11 256 256)">
        <path d="M104 232h222l12-16h92l-66 100H152c-28 0-44-40-48-84z" fill="currentColor" />
        <rect x="136" y="148" width="76" height="68" rx="8" fill="var(--buoy)" />
        <rect x="226" y="148" width="76" height="68" rx="8" fill="var(--buoy)" />
      </g>
      <path d="M96 298l320 62v32H96z" fill="#7cc0ee" stroke="#7cc0ee" strokeWidth="12" strokeLinejoin="round" />
    </svg>
  );
}
