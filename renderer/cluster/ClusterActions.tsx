import { Play, Square, Trash, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { resumeCluster, startCluster, stopCluster } from '../state/operations.ts';
import { Button } from '../ui/Button.tsx';
import { askToDelete } from './DeleteDialog.tsx';

interface Action {
  label: string;
  icon: LucideIcon;
  run: (name: string) => Promise<void>;
}

/** `compact` is for a row of a list. */
export function ClusterActions({ cluster, compact }: { cluster: ClusterSummary; compact?: boolean }): ReactNode {
  const { name } = cluster;
  const action = mainAction(cluster);
  const isPending = cluster.busy !== undefined;
  const variant = compact ? 'quiet' : 'secondary';
  return (
    <>
      {action && (
        <Button
          variant={variant}
          icon={action.icon}
          aria-label={`${action.label} ${name}`}
          isPending={isPending}
          onPress={() => action.run(name)}
        >
          {action.label}
        </Button>
      )}
      <Button
        variant={variant}
        icon={Trash}
        aria-label={`Delete ${name}`}
        isPending={isPending}
        onPress={() => askToDelete(name)}
      >
        Delete
      </Button>
    </>
  );
}

function mainAction({ state, unfinished }: ClusterSummary): Action | undefined {
  switch (state) {
    case 'running':
    case 'degraded':
    case 'stopping':
      return { label: 'Stop', icon: Square, run: stopCluster };
    case 'stopped':
    case 'starting':
      return { label: 'Start', icon: Play, run: startCluster };
    case 'interrupted':
    case 'failed':
      // A delete is resumed only from its confirmation dialog: the user may have cancelled it on purpose.
      return unfinished && unfinished !== 'delete' ? { label: 'Resume', icon: Play, run: resumeCluster } : undefined;
    default:
      return undefined;
  }
}
