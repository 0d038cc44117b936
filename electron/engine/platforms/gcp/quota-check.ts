// Whether the project's and the region's quotas have room for the cluster.
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Finding, pass } from '../../../../shared/common/checks.ts';
import { Quotas } from './inventory.ts';
import type { Placement } from './machine-checks.ts';
import { bootDiskOf } from './machines.ts';
import type { Session } from './session.ts';

type Need = [metric: string, amount: number];

/** The oldest series share CPUS. The newest have a quota that Compute Engine does not list, so it is not checked. */
function cpuMetric(machineType: string): string {
  const [series = ''] = machineType.split('-');
  return ['e2', 'n1', 'f1', 'g1', 'custom'].includes(series) ? 'CPUS' : `${series.toUpperCase()}_CPUS`;
}

function machineNeeds({ region, groups }: Placement): Need[] {
  // Spot machines take the ordinary quota, unless the region has been granted one for them.
  const hasSpotQuota = region.quotas.some(({ metric, limit }) => metric === 'PREEMPTIBLE_CPUS' && limit > 0);
  return groups.flatMap(({ size, type: name, offers, spot, variables }): Need[] => {
    const [type] = offers.values();
    const cpus = size * (type?.isSharedCpu ? 1 : (type?.guestCpus ?? 0));
    const disks = bootDiskOf(name) === 'pd-balanced' ? 'SSD_TOTAL_GB' : 'HDB_TOTAL_GB';
    return [
      [spot && hasSpotQuota ? 'PREEMPTIBLE_CPUS' : cpuMetric(name), cpus],
      ['CPUS_ALL_REGIONS', spot && hasSpotQuota ? 0 : cpus],
      [disks, size * Number(variables.GCP_BOOT_DISK_GB)],
      ['INSTANCES', size],
    ];
  });
}

export async function checkQuota(
  session: Session,
  { variables }: Answers,
  placement: Placement,
  isNetworkNew: boolean,
): Promise<Finding> {
  const { region } = placement;
  const needs: Need[] = [
    ...machineNeeds(placement),
    ['NETWORKS', Number(isNetworkNew)],
    ['ROUTERS', Number(isNetworkNew)],
    ['FIREWALLS', variables.GCP_NETWORK_PROJECT ? 0 : 2],
    ['HEALTH_CHECKS', 1],
    ['TARGET_TCP_PROXIES', 1],
  ];
  const places = [
    [region.name, region.quotas],
    ['the project', (await session.get('', Quotas)).quotas],
  ] as const;
  const short = places.flatMap(([place, quotas]) =>
    quotas.flatMap(({ metric, limit, usage }) => {
      const needed = needs.reduce((sum, [one, amount]) => (one === metric ? sum + amount : sum), 0);
      const left = Math.max(0, limit - usage);
      // A limit of -1 is none.
      return limit >= 0 && needed > left
        ? [`The cluster needs ${needed} of the quota ${metric}, and ${place} has ${left} of ${limit} left.`]
        : [];
    }),
  );
  if (short.length === 0) return pass(`The quotas of the project and of ${region.name} have room for the cluster.`);
  const fix = 'Ask for more under IAM & Admin, Quotas. Or use fewer or smaller machines, or another region.';
  return { status: 'block', detail: short.join(' '), fix };
}
