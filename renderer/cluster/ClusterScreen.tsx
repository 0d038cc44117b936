import { PackagePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import type { ProcessHealth } from '../../shared/common/runs.ts';
import { MachineActions } from '../operations/MachineActions.tsx';
import { LogPanel } from '../logs/LogPanel.tsx';
import { PROCESS_APPEARANCE } from '../run/appearance.ts';
import { useCluster } from '../state/app.ts';
import { loadImage } from '../state/operations.ts';
import { navigate, type ClusterTab } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Card, Placeholder } from '../ui/Card.tsx';
import { Page } from '../ui/Page.tsx';
import { Badge, StatusText } from '../ui/Status.tsx';
import { Table } from '../ui/Table.tsx';
import { Tabs, type TabItem } from '../ui/Tabs.tsx';
import { CertificateNotice } from './CertificateNotice.tsx';
import { isUp, STATE_APPEARANCE } from './cluster-state.ts';
import { ClusterActions } from './ClusterActions.tsx';
import { ClusterFacts } from './ClusterFacts.tsx';
import { Gone } from './Gone.tsx';
import { LastRun } from './LastRun.tsx';
import { Overview } from './Overview.tsx';
import { StateNotice } from './StateNotice.tsx';

function tabsOf(cluster: ClusterSummary): TabItem<ClusterTab>[] {
  const tabs: TabItem<ClusterTab>[] = [
    { id: 'overview', label: 'Overview', content: <Overview cluster={cluster} /> },
    { id: 'processes', label: 'Processes', content: <Processes processes={cluster.processes} /> },
    { id: 'logs', label: 'Logs', fills: true, content: <LogPanel name={cluster.name} /> },
    { id: 'last-run', label: 'Last run', content: <LastRun cluster={cluster} /> },
  ];
  // A cluster in a cloud has local processes only during a run, and the run's page shows those.
  return tabs.filter(({ id }) => !cluster.machines || id !== 'processes');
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
          {cluster.machines && <MachineActions cluster={cluster} />}
          {!cluster.machines && isUp(cluster) && cluster.nodes !== 0 && (
            <Button icon={PackagePlus} isPending={cluster.busy !== undefined} onPress={() => loadImage(name)}>
              Load image
            </Button>
          )}
          <ClusterActions cluster={cluster} />
        </>
      }
    >
      <CertificateNotice cluster={cluster} />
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

function Processes({ processes }: { processes: ProcessHealth[] }): ReactNode {
  return (
    <Card title="Processes on this computer">
      {processes.length === 0 ? (
        <Placeholder>Nothing of this cluster is running on this computer.</Placeholder>
      ) : (
        <Table columns={['Name', 'Health', 'Restarts']}>
          {processes.map(({ name, state, restarts, detail }) => (
            <tr key={name}>
              <th scope="row">
                <code>{name}</code>
              </th>
              <td>
                <StatusText {...PROCESS_APPEARANCE[state]} />
                {detail && <p>{detail}</p>}
              </td>
              <td>{restarts}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
