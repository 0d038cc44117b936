// The cluster's virtual network, as the answers describe it.
import ipaddr from 'ipaddr.js';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { SiteRange } from '../account.ts';
import { siteRange } from '../cloud/site.ts';
import { groupPath, sameName } from './names.ts';
import { resourceGroupOf } from './questions.ts';
import { controlPlaneRules } from './security-rules.ts';

export const networkOf = ({ name, variables }: Answers): string => variables.AZURE_VNET_NAME ?? `${name}-vnet`;

/** A create also records the group of a network that it finds in the cluster's own. */
export const hasExistingNetwork = ({ variables }: Answers): boolean => Boolean(variables.AZURE_VNET_RESOURCE_GROUP);

/** The network's resource group, unless that is the cluster's. */
export function foreignGroupOf(answers: Answers): string | undefined {
  const group = answers.variables.AZURE_VNET_RESOURCE_GROUP;
  return sameName(group, resourceGroupOf(answers)) ? undefined : group;
}

export const networkGroupOf = (answers: Answers): string => foreignGroupOf(answers) ?? resourceGroupOf(answers);

/** Below the subscription. */
export function networkPath(answers: Answers): string {
  return `${groupPath(networkGroupOf(answers))}/providers/Microsoft.Network/virtualNetworks/${networkOf(answers)}`;
}

/** The first sixteenth of a new network, and its upper half. The rest is left for the user's own subnets. */
export function subnetRanges(range: string): Record<'controlPlanes' | 'workers', string> {
  const [first, prefix] = ipaddr.IPv4.parseCIDR(range);
  const middle = first.octets.map((octet, index) => (index === prefix >> 3 ? octet | (128 >> (prefix % 8)) : octet));
  return { controlPlanes: `${first.toString()}/${prefix + 4}`, workers: `${middle.join('.')}/${prefix + 1}` };
}

/** Azure keeps five addresses of each subnet. */
export const roomIn = (subnet: string): number => 2 ** (32 - ipaddr.IPv4.parseCIDR(subnet)[1]) - 5;

export function newRange({ variables }: Answers): SiteRange[] {
  return siteRange('the virtual network', variables.AZURE_VNET_CIDR);
}

/** Of a network that is named, only the account can tell. */
export function site(answers: Answers): SiteRange[] {
  return answers.template || answers.variables.AZURE_VNET_NAME ? [] : newRange(answers);
}

function newNetwork(answers: Answers): object {
  const { name, variables } = answers;
  const { AZURE_VNET_CIDR: range = '', AZURE_NODE_SECURITY_GROUP: workersGroup } = variables;
  const { controlPlanes, workers } = subnetRanges(range);
  return {
    vnet: { name: networkOf(answers), cidrBlocks: [range] },
    subnets: [
      {
        name: variables.AZURE_CONTROL_PLANE_SUBNET,
        role: 'control-plane',
        cidrBlocks: [controlPlanes],
        securityGroup: { name: `${name}-controlplane-nsg`, securityRules: controlPlaneRules(answers) },
      },
      {
        name: variables.AZURE_NODE_SUBNET,
        role: 'node',
        cidrBlocks: [workers],
        securityGroup: workersGroup && { name: workersGroup },
      },
    ],
  };
}

function existingNetwork(answers: Answers): object {
  const { variables } = answers;
  const { AZURE_CONTROL_PLANE_SUBNET: controlPlanes = '', AZURE_NODE_SUBNET: workers = '' } = variables;
  const subnet = (name: string, role: string, securityGroup?: string): object => ({
    name,
    role,
    // Without an id, the provider would make a NAT gateway that it cannot attach, and that is billed all the same.
    id: `/subscriptions/${variables.AZURE_SUBSCRIPTION_ID}${networkPath(answers)}/subnets/${name}`,
    securityGroup: securityGroup && { name: securityGroup },
  });
  const isShared = sameName(controlPlanes, workers);
  return {
    vnet: { name: networkOf(answers), resourceGroup: networkGroupOf(answers) },
    subnets: [
      ...(isShared ? [] : [subnet(controlPlanes, 'control-plane')]),
      subnet(workers, isShared ? 'cluster' : 'node', variables.AZURE_NODE_SECURITY_GROUP),
    ],
    // A subnet need have no way out. If it has a NAT gateway or a route, Azure takes that instead.
    nodeOutboundLB: { frontendIPsCount: 1 },
  };
}

export function networkSpec(answers: Answers): object {
  return hasExistingNetwork(answers) ? existingNetwork(answers) : newNetwork(answers);
}
