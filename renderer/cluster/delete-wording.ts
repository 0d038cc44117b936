import type { ClusterSummary } from '../../shared/common/clusters.ts';

/** `delete` goes through Cluster API. `force` bypasses it. `abandon` also leaves all cloud resources behind. */
export type Way = 'delete' | 'force' | 'abandon';

interface Resort {
  way: Way;
  label: string;
  help: string;
}

export const ABANDON: Resort = {
  way: 'abandon',
  label: 'Forget it without deleting anything',
  help: 'Only if deleting cannot succeed, or you have removed it all yourself.',
};

export function usualWay({ state }: ClusterSummary): Way {
  if (state === 'moved') return 'abandon';
  return state === 'unreadable' ? 'force' : 'delete';
}

export function describeDelete({ name, state, cloud, machines }: ClusterSummary, way: Way): string {
  if (state === 'moved')
    return `${name} was moved, so Slipway can only forget it. Its machines keep running, and costing money. To delete them from here, choose “Manage it here again” first.`;
  if (way === 'abandon')
    return 'Nothing in the cloud is deleted. Its machines, disks and networks keep running, and costing money, until you remove them yourself. Slipway sets the cluster’s files aside and stops listing it.';
  if (cloud)
    return 'Its machines, with their workloads and their own disks, and all else that Cluster API made are destroyed for good.';
  if (machines?.hosts)
    return 'Its workloads stop, and all that Slipway put on its hosts is taken off them. This cannot be undone.';
  const unread = 'Slipway cannot read this cluster, so it removes its files without asking Cluster API. ';
  return `${state === 'unreadable' ? unread : ''}Its workloads, volumes and logs are removed for good. This cannot be undone.`;
}

/** The other way that the dialog offers, once the usual one has failed. */
export function lastResort({ state, unfinished, cloud, machines }: ClusterSummary): Resort | undefined {
  if (cloud?.mayCost) return unfinished === 'delete' ? ABANDON : undefined;
  if (state !== 'failed' && unfinished !== 'delete') return undefined;
  const help = machines?.hosts
    ? 'Cleans the hosts that answer, and leaves the volumes on them. Use it when a host is gone for good.'
    : 'Stops the cluster and removes its files directly. Use it when deleting keeps failing.';
  return { way: 'force', label: 'Skip Cluster API', help };
}
