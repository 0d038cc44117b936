import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { describeRun } from '../../shared/common/operations.ts';
import type { DialogProps } from '../operations/dialogs.ts';
import { reconcileCluster } from '../state/operations.ts';
import { openRun } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { FailureNotice, Notice } from '../ui/Notice.tsx';
import { explainState, STATE_APPEARANCE } from './cluster-state.ts';

/** Says what is going on when a cluster is not simply running or stopped. */
export function StateNotice({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { name, state, busy, failure, machines } = cluster;
  if (busy) {
    const actions = (
      <Button size="small" onPress={() => openRun(name)}>
        View progress
      </Button>
    );
    return <Notice tone="busy" title={describeRun({ operation: busy.operation, cluster: name })} actions={actions} />;
  }
  if (machines && (state === 'provisioned' || state === 'moved'))
    return <ManagementNotice cluster={cluster} machines={machines} />;
  if (failure && (state === 'unreadable' || state === 'failed')) {
    const title = state === 'unreadable' ? 'Slipway cannot read this cluster' : 'The last run failed';
    return <FailureNotice title={title} failure={failure} />;
  }
  const explanation = explainState(cluster);
  return explanation && <Notice tone={STATE_APPEARANCE[state].tone} title={explanation} />;
}

/** Says what, if anything, reconciles a cluster in a cloud between runs. */
function ManagementNotice({ cluster: { name, state }, machines }: DialogProps): ReactNode {
  if (state === 'moved') {
    return (
      <Notice tone="info" title={`Slipway no longer manages ${name}`}>
        <p>
          It was moved to {machines.movedTo ?? 'another manager'}. Its machines still run, and its kubeconfig still
          works.
        </p>
      </Notice>
    );
  }
  // Nothing would replace one of the user's own hosts anyway.
  if (machines.hosts) return null;
  const reconcile = (
    <Button icon={RefreshCw} onPress={() => reconcileCluster(name)}>
      Reconcile
    </Button>
  );
  return (
    <Notice tone="info" title={`Nothing is reconciling ${name}`} actions={reconcile}>
      <p>
        Its machines run, and may cost money, but Cluster API is stopped: a machine that fails is not replaced.
        Reconcile runs it here until you stop it. Move hands the cluster to a manager that is always on.
      </p>
    </Notice>
  );
}
