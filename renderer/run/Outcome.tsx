import { Play, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/clusters.ts';
import type { RunSnapshot } from '../../shared/runs.ts';
import { askToDelete } from '../cluster/DeleteDialog.tsx';
import { KubeconfigButtons } from '../cluster/KubeconfigButtons.tsx';
import { retryRun } from '../state/operations.ts';
import { openCluster } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { formatDuration } from '../ui/format.ts';
import { FailureNotice, Notice } from '../ui/Notice.tsx';

/** How a run ended, and what to do next. */
export function Outcome({ run, cluster }: { run: RunSnapshot; cluster: ClusterSummary | undefined }): ReactNode {
  if (run.status === 'succeeded') {
    const actions = (
      <>
        {run.operation === 'create' && <KubeconfigButtons name={run.cluster} />}
        <Button variant="primary" data-next-action onPress={() => openCluster(run.cluster)}>
          Open cluster
        </Button>
      </>
    );
    return (
      <Notice
        tone="good"
        title={`Done in ${formatDuration((run.endedAt ?? run.startedAt) - run.startedAt)}`}
        actions={actions}
      />
    );
  }

  const hasFailed = run.status === 'failed';
  const actions = (
    <>
      {cluster?.unfinished && <Button onPress={() => askToDelete(run.cluster)}>Delete</Button>}
      <Button variant="primary" data-next-action icon={hasFailed ? RotateCw : Play} onPress={() => retryRun(run)}>
        {hasFailed ? 'Retry' : 'Resume'}
      </Button>
    </>
  );
  if (hasFailed && run.failure)
    return <FailureNotice title="What went wrong" failure={run.failure} actions={actions} />;
  return (
    <Notice tone="warn" title="The work is unfinished" actions={actions}>
      <p>Nothing is lost. Resume picks it up again.</p>
    </Notice>
  );
}
