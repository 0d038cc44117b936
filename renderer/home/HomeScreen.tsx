import { ArchiveRestore, FileUp, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { askToRestore } from '../cloud/dialogs.ts';
import { isUp } from '../cluster/cluster-state.ts';
import { useApp } from '../state/app.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { Page } from '../ui/Page.tsx';
import { Rows } from '../ui/Rows.tsx';
import { loadAnswers, openWizard } from '../wizard/draft.ts';
import { ClusterRow } from './ClusterRow.tsx';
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
