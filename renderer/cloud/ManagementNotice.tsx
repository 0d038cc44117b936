import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { reconcileCluster } from '../state/operations.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import type { DialogProps } from './dialogs.ts';

/** Who looks after a cloud's cluster while no run is at work on it. */
export function ManagementNotice({ cluster: { name, state }, cloud }: DialogProps): ReactNode {
  if (state === 'moved') {
    return (
      <Notice tone="info" title={`Slipway no longer manages ${name}`}>
        <p>
          It was moved to {cloud.movedTo ?? 'another manager'}. Its machines still run, and its kubeconfig still works.
        </p>
      </Notice>
    );
  }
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
