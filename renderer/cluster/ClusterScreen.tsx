import { PackagePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import { CloudActions } from '../cloud/CloudActions.tsx';
import { LogPanel } from '../logs/LogPanel.tsx';
import { useCluster } from '../state/app.ts';
import { loadImage } from '../state/operations.ts';
import { navigate, type ClusterTab } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Page } from '../ui/Page.tsx';
import { Badge } from '../ui/Status.tsx';
import { isUp, STATE_APPEARANCE } from './cluster-state.ts';
import { ClusterActions } from './ClusterActions.tsx';
import { ClusterFacts } from './ClusterFacts.tsx';
import styles from './ClusterScreen.module.css';
import { Gone } from './Gone.tsx';
import { LastRun } from './LastRun.tsx';
import { Overview } from './Overview.tsx';
import { Processes } from './Processes.tsx';
import { StateNotice } from './StateNotice.tsx';

const TABS: { id: ClusterTab; label: string }[] = [
  { id: 'overview', label: 'Overview' },
  { id: 'processes', label: 'Processes' },
  { id: 'logs', label: 'Logs' },
  { id: 'last-run', label: 'Last run' },
];
// A cloud's cluster has processes here only during a run, which shows them itself.
const CLOUD_TABS = TABS.filter(({ id }) => id !== 'processes');

export function ClusterScreen({ name, tab }: { name: string; tab: ClusterTab }): ReactNode {
  const cluster = useCluster(name);
  if (!cluster) return <Gone name={name} />;

  return (
    <Page
      title={name}
      badge={<Badge {...STATE_APPEARANCE[cluster.state]} />}
      subtitle={<ClusterFacts cluster={cluster} />}
      actions={
        <>
          {cluster.cloud && <CloudActions cluster={cluster} />}
          {!cluster.cloud && isUp(cluster) && cluster.nodes !== 0 && (
            <Button icon={PackagePlus} isPending={cluster.busy !== undefined} onPress={() => loadImage(name)}>
              Load image
            </Button>
          )}
          <ClusterActions cluster={cluster} />
        </>
      }
    >
      <StateNotice cluster={cluster} />
      {cluster.state !== 'unreadable' && (
        <Tabs
          className={styles.tabs}
          selectedKey={tab}
          onSelectionChange={(key) => navigate({ screen: 'cluster', name, tab: TABS.find(({ id }) => id === key)?.id })}
        >
          <TabList className={styles.tabList} aria-label="About this cluster" items={cluster.cloud ? CLOUD_TABS : TABS}>
            {({ label }) => <Tab className={styles.tab}>{label}</Tab>}
          </TabList>
          <TabPanel id="overview" className={styles.panel}>
            <Overview cluster={cluster} />
          </TabPanel>
          <TabPanel id="processes" className={styles.panel}>
            <Processes processes={cluster.processes} />
          </TabPanel>
          <TabPanel id="logs" className={styles.logs}>
            <LogPanel name={name} />
          </TabPanel>
          <TabPanel id="last-run" className={styles.panel}>
            <LastRun cluster={cluster} />
          </TabPanel>
        </Tabs>
      )}
    </Page>
  );
}
