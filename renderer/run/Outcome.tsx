import { Play, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import type { RunSnapshot } from '../../shared/common/runs.ts';
import { openDialog } from '../operations/dialogs.ts';
import { askToDelete } from '../cluster/DeleteDialog.tsx';
import { KubeconfigButtons } from '../cluster/KubeconfigButtons.tsx';
import { retryRun } from '../state/operations.ts';
import { goHome, openCluster } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { formatDuration } from '../ui/format.ts';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { hasDraft, reopenDraft } from '../wizard/submitted.ts';

interface Props {
  run: RunSnapshot;
  cluster: ClusterSummary | undefined;
}

/** How a run ended, and what to do next. */
export function Outcome({ run, cluster }: Props): ReactNode {
  if (run.status === 'succeeded') {
    const actions = (
      <>
        {run.operation === 'create' && <KubeconfigButtons name={run.cluster} />}
        <Button variant="primary" data-next-action onPress={() => openCluster(run.cluster)}>
          Open cluster
        </Button>
      </>
    );
    const aftermath = explainStoppedSystem(run, cluster);
    const title = `Done in ${formatDuration((run.endedAt ?? run.startedAt) - run.startedAt)}`;
    return (
      <Notice tone="good" title={title} actions={actions}>
        {aftermath && <p>{aftermath}</p>}
      </Notice>
    );
  }

  const actions = <NextActions run={run} cluster={cluster} />;
  if (run.status === 'failed' && run.failure)
    return <FailureNotice title="What went wrong" failure={run.failure} actions={actions} />;
  if (!cluster) return <Notice tone="warn" title="Nothing was created" actions={actions} />;
  return (
    <Notice tone="warn" title="The work is unfinished" actions={actions}>
      <p>
        {cluster.unfinished === 'delete'
          ? 'Part of it may be gone already. Delete finishes the job.'
          : 'Nothing is lost. Resume picks it up again.'}
        {cluster.cloud?.mayCost && ' What is in the cloud keeps running meanwhile, and may cost money.'}
      </p>
    </Notice>
  );
}

/** After a success the system's processes show as stopped, which would look like a fault without an explanation. */
function explainStoppedSystem(run: RunSnapshot, cluster: ClusterSummary | undefined): string | undefined {
  if (cluster?.state === 'provisioned') return 'Cluster API is stopped, so nothing reconciles the cluster now.';
  if (run.operation !== 'create' || cluster?.state !== 'running') return undefined;
  return 'Cluster API has finished and stopped. The cluster keeps running.';
}

function NextActions({ run, cluster }: Props): ReactNode {
  const name = run.cluster;
  if (!cluster) {
    return (
      <Button variant="primary" data-next-action onPress={hasDraft(run) ? () => reopenDraft(run) : goHome}>
        {hasDraft(run) ? 'Back to the answers' : 'Back to clusters'}
      </Button>
    );
  }
  const hasFailed = run.status === 'failed';
  return (
    <>
      {cluster.cloud && cluster.unfinished !== 'move' && (
        <Button onPress={() => openDialog('credentials', name)}>Credentials</Button>
      )}
      {cluster.unfinished === 'move' && <Button onPress={() => openDialog('take-back', name)}>Undo the move</Button>}
      {cluster.unfinished && cluster.unfinished !== 'move' && <Button onPress={() => askToDelete(name)}>Delete</Button>}
      {cluster.unfinished !== 'delete' && (
        <Button
          variant="primary"
          data-next-action
          icon={hasFailed ? RotateCw : Play}
          onPress={() => retryRun(run, cluster)}
        >
          {hasFailed ? 'Retry' : 'Resume'}
        </Button>
      )}
    </>
  );
}
