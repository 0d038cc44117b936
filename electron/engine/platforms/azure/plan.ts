// What the default template makes, and which of it is billed.
import { type Answers, billed, free, type Plan, type PlannedResource } from '../../../../shared/common/answers.ts';
import { billedByPool } from '../../../../shared/common/pools.ts';
import { machineIdentityOf } from './machine-identity.ts';
import { hasExistingNetwork, networkGroupOf, networkOf } from './network.ts';
import { CONTROL_PLANE_SIZE, HONOURS, resourceGroupOf } from './questions.ts';
import { ETCD_DISK_GB } from './template.ts';

function network(answers: Answers): PlannedResource[] {
  const { AZURE_VNET_CIDR: range, AZURE_SSH_PUBLIC_KEY_B64: key } = answers.variables;
  const name = networkOf(answers);
  const forApi = billed('Load balancer', 1, `Standard and public, for the API server${key ? ' and SSH' : ''}`);
  if (hasExistingNetwork(answers)) {
    return [
      forApi,
      billed('Outbound load balancer', 1, `For the workers in ${name} of ${networkGroupOf(answers)}`),
      billed('Public IP address', 2, 'For the load balancers'),
    ];
  }
  return [
    forApi,
    billed('NAT gateway', 1, 'For the workers’ outbound traffic'),
    billed('Public IP address', 2, 'For the load balancer and the NAT gateway'),
    free('Virtual network', 1, `${name} (${range}), with two subnets, their security groups and a route table`),
  ];
}

export function plan(answers: Answers): Plan {
  const { controlPlanes, variables } = answers;
  const withDisk = (size: string | undefined, disk: unknown): string => `${size} with a ${String(disk)} GiB OS disk`;
  const resources = [
    free('Resource group', 1, `${resourceGroupOf(answers)} in ${variables.AZURE_LOCATION}, unless it exists`),
    billed('Control plane VM', controlPlanes, withDisk(variables[CONTROL_PLANE_SIZE], variables.AZURE_OS_DISK_GIB)),
    ...billedByPool('Worker VM', answers, HONOURS, (pool) => withDisk(pool.machineType, pool.diskGiB)),
    billed('etcd disk', variables.ETCD_ENDPOINTS ? 0 : controlPlanes, `${ETCD_DISK_GB} GiB each`),
    ...network(answers),
    free(
      'Role assignment',
      machineIdentityOf(answers) === 'SystemAssigned' ? controlPlanes : 0,
      'Contributor on the resource group, for each control plane’s own identity',
    ),
  ];
  return { resources, addons: [], mustAdd: [] };
}
