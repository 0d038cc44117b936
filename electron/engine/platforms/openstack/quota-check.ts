import * as z from 'zod';
import type { Finding } from '../../../../shared/common/checks.ts';
import type { Flavor } from './inventory.ts';
import { hasLoadBalancer } from './login.ts';
import { type MachineGroup, machineGroups } from './machine-checks.ts';
import type { Project } from './project.ts';
import { ruleCount } from './security-groups.ts';

interface Quota {
  what: string;
  needed: number;
  used: number | undefined;
  /** A negative one is no limit. */
  limit: number | null | undefined;
}

const Limits = z
  .object({ limits: z.object({ absolute: z.record(z.string(), z.number()) }) })
  .transform(({ limits }) => limits.absolute);

function total(project: Project, each: (group: MachineGroup) => number | undefined): number {
  return machineGroups(project.answers).reduce((sum, group) => sum + group.count * (each(group) ?? 0), 0);
}

async function computeQuotas(project: Project, flavors: readonly Flavor[]): Promise<Quota[]> {
  const has = await project.get('compute', 'limits', Limits);
  const of = (key: 'vcpus' | 'ram'): number =>
    total(project, ({ flavor }) => flavors.find(({ name }) => name === flavor)?.[key]);
  return [
    { what: 'instances', needed: total(project, () => 1), used: has.totalInstancesUsed, limit: has.maxTotalInstances },
    { what: 'vCPUs', needed: of('vcpus'), used: has.totalCoresUsed, limit: has.maxTotalCores },
    { what: 'MiB of memory', needed: of('ram'), used: has.totalRAMUsed, limit: has.maxTotalRAMSize },
  ];
}

async function networkQuotas(project: Project): Promise<Quota[]> {
  const { answers, session } = project;
  const Details = z.object({ quota: z.record(z.string(), z.object({ limit: z.number(), used: z.number() })) });
  const { quota } = await project.get('network', `quotas/${session.project.id}/details`, Details);
  const made = answers.variables.OPENSTACK_SUBNET_ID ? 0 : 1;
  const needs: [key: string, what: string, needed: number][] = [
    ['network', 'networks', made],
    ['subnet', 'subnets', made],
    ['router', 'routers', made],
    ['port', 'ports', total(project, () => 1) + made + Number(hasLoadBalancer(answers))],
    ['floatingip', 'floating IPs', answers.variables.OPENSTACK_API_SERVER_FLOATING_IP ? 0 : 1],
    ['security_group', 'security groups', 2],
    ['security_group_rule', 'security group rules', ruleCount(answers)],
  ];
  return needs.map(([key, what, needed]) => ({ what, needed, used: quota[key]?.used, limit: quota[key]?.limit }));
}

async function volumeQuotas(project: Project): Promise<Quota[]> {
  const count = total(project, ({ volumeGiB }) => volumeGiB && 1);
  if (count === 0 || !project.has('block-storage')) return [];
  const has = await project.get('block-storage', 'limits', Limits);
  const size = total(project, ({ volumeGiB }) => volumeGiB);
  return [
    { what: 'volumes', needed: count, used: has.totalVolumesUsed, limit: has.maxTotalVolumes },
    { what: 'GiB of volumes', needed: size, used: has.totalGigabytesUsed, limit: has.maxTotalVolumeGigabytes },
  ];
}

async function balancerQuotas(project: Project): Promise<Quota[]> {
  if (!hasLoadBalancer(project.answers) || !project.has('load-balancer')) return [];
  const { id } = project.session.project;
  const Limit = z.object({ quota: z.object({ load_balancer: z.number().nullish() }) });
  const [{ quota }, all] = await Promise.all([
    project.get('load-balancer', `lbaas/quotas/${id}`, Limit),
    project.list('load-balancer', `lbaas/loadbalancers?project_id=${id}`, 'loadbalancers', z.unknown()),
  ]);
  return [{ what: 'load balancers', needed: 1, used: all.length, limit: quota.load_balancer }];
}

/** One service that hides its quota does not hide a shortage in another. */
export async function checkQuota(project: Project, flavors: readonly Flavor[]): Promise<Finding> {
  const asked = [
    computeQuotas(project, flavors),
    networkQuotas(project),
    volumeQuotas(project),
    balancerQuotas(project),
  ];
  const short = (await Promise.allSettled(asked))
    .flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []))
    .flatMap(({ what, needed, used = 0, limit }) => {
      const left = limit == null || limit < 0 ? Infinity : Math.max(0, limit - used);
      return needed > left ? `${what} (needs ${needed}, has ${left} of ${limit} left)` : [];
    });
  if (short.length === 0) {
    await Promise.all(asked);
    return { status: 'pass', detail: 'There is room for the cluster.' };
  }
  return {
    status: 'block',
    detail: `${project.title} is short of ${short.join(', ')}.`,
    fix: 'Make the cluster smaller, delete what is not needed, or ask the cloud’s operator for more.',
  };
}
