import { PackagePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { CloudActions } from '../cloud/CloudActions.tsx';
import { LogPanel } from '../logs/LogPanel.tsx';
import { useCluster } from '../state/app.ts';
import { loadImage } from '../state/operations.ts';
import { navigate, type ClusterTab } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Page } from '../ui/Page.tsx';
import { Badge } from '../ui/Status.tsx';
import { Tabs, type TabItem } from '../ui/Tabs.tsx';
import { isUp, STATE_APPEARANCE } from './cluster-state.ts';
import { ClusterActions } from './ClusterActions.tsx';
import { ClusterFacts } from './ClusterFacts.tsx';
import { Gone } from './Gone.tsx';
import { LastRun } from './LastRun.tsx';
import { Overview } from './Overview.tsx';
import { Processes } from './Processes.tsx';
import { StateNotice } from './StateNotice.tsx';

function tabsOf(cluster: ClusterSummary): TabItem<ClusterTab>[] {
  const tabs: TabItem<ClusterTab>[] = [
    { id: 'overview', label: 'Overview', content: <Overview cluster={cluster} /> },
    { id: 'processes', label: 'Processes', content: <Processes processes={cluster.processes} /> },
    { id: 'logs', label: 'Logs', fills: true, content: <LogPanel name={cluster.name} /> },
    { id: 'last-run', label: 'Last run', content: <LastRun cluster={cluster} /> },
  ];
  // A cloud's cluster has processes here only during a run, which shows them itself.
  return tabs.filter(({ id }) => !cluster.cloud || id !== 'processes');
}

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
          label="About this cluster"
          tabs={tabsOf(cluster)}
          selected={tab}
          onSelect={(id) => navigate({ screen: 'cluster', name, tab: id })}
        />
      )}
    </Page>
  );
}
