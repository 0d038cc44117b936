import type { ReactNode } from 'react';
import type { ClusterSummary } from '../../shared/clusters.ts';
import { usePlatform } from '../state/app.ts';
import { formatCount, formatMoment } from '../ui/format.ts';

export function ClusterFacts({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { platform, kubernetesVersion, nodes, createdAt } = cluster;
  const platformTitle = usePlatform(platform)?.title;
  return [
    platformTitle ?? platform,
    kubernetesVersion && `Kubernetes ${kubernetesVersion}`,
    nodes === 0 ? 'No nodes' : nodes && formatCount(nodes, 'node'),
    createdAt && `Created ${formatMoment(createdAt)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
