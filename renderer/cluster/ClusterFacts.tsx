import type { ReactNode } from 'react';
import { describeExpiry } from '../../shared/common/certificates.ts';
import type { ClusterSummary } from '../../shared/common/clusters.ts';
import { usePlatform } from '../state/app.ts';
import { formatCount, formatMoment } from '../ui/format.ts';

export function ClusterFacts({ cluster }: { cluster: ClusterSummary }): ReactNode {
  const { platform, kubernetesVersion, nodes, createdAt, machines } = cluster;
  const platformTitle = usePlatform(platform)?.title;
  const facts = [
    platformTitle ?? platform,
    kubernetesVersion && `Kubernetes ${kubernetesVersion}`,
    machines && `${formatCount(machines.controlPlanes, 'control plane')}, ${formatCount(nodes ?? 0, 'worker')}`,
    !machines && (nodes === 0 ? 'No nodes' : nodes && formatCount(nodes, 'node')),
    createdAt && `Created ${formatMoment(createdAt)}`,
    cluster.certificates && `Certificates ${describeExpiry(cluster.certificates)}`,
  ];
  // No-break spaces, so that a narrow window wraps between facts and not inside one.
  return facts.flatMap((fact) => (fact ? fact.replaceAll(' ', '\u00a0') : [])).join('\u00a0· ');
}
