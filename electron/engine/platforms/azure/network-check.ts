// A network that is already there. What the provider does not find in it, it would make, and delete with the cluster.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { blockAt } from './machine-groups.ts';
import { groupPath, sameName } from './names.ts';
import { hasExistingNetwork, networkGroupOf, networkOf, networkPath } from './network.ts';
import { RANGES_NEED_NEW_NETWORK } from './problems.ts';
import type { Subscription } from './resource-manager.ts';
import { API_PORT } from './security-rules.ts';

const VERSION = 'api-version=2023-09-01';

const Subnet = z.object({
  name: z.string(),
  properties: z.object({ networkSecurityGroup: z.object({ id: z.string() }).nullish() }),
});
const Network = z.object({
  name: z.string(),
  location: z.string(),
  properties: z.object({
    addressSpace: z.object({ addressPrefixes: z.array(z.string()).default([]) }),
    subnets: z.array(Subnet).default([]),
  }),
});
const Rule = z.object({
  access: z.string(),
  direction: z.string(),
  destinationPortRange: z.string().nullish(),
  destinationPortRanges: z.array(z.string()).default([]),
});
const SecurityGroup = z.object({ properties: z.object({ securityRules: z.array(z.object({ properties: Rule })) }) });

export type Network = z.infer<typeof Network>;

export function findNetwork(subscription: Subscription, answers: Answers): Promise<Network | undefined> {
  return subscription.get(`${networkPath(answers)}?${VERSION}`, Network).catch(unlessMissing);
}

function subnetIn(network: Network, wanted: string | undefined): z.infer<typeof Subnet> | undefined {
  return network.properties.subnets.find(({ name }) => sameName(name, wanted));
}

function securityGroupOf(network: Network, subnet: string | undefined): { group: string; name: string } | undefined {
  const id = subnetIn(network, subnet)?.properties.networkSecurityGroup?.id ?? '';
  const [, group, name] = /\/resourceGroups\/([^/]+)\/.+\/([^/]+)$/i.exec(id) ?? [];
  return group && name ? { group, name } : undefined;
}

/** The cloud controller looks for it in the network's own resource group. */
export function workersSecurityGroup(network: Network, answers: Answers): string | undefined {
  const found = securityGroupOf(network, answers.variables.AZURE_NODE_SUBNET);
  return sameName(found?.group, networkGroupOf(answers)) ? found?.name : undefined;
}

function opensApiPort({
  access,
  direction,
  destinationPortRange,
  destinationPortRanges,
}: z.infer<typeof Rule>): boolean {
  const holdsPort = (ports: string): boolean => {
    const [first = NaN, last = first] = ports.split('-').map(Number);
    return ports === '*' || (first <= API_PORT && API_PORT <= last);
  };
  const ports = [destinationPortRange ?? [], destinationPortRanges].flat();
  return sameName(access, 'Allow') && sameName(direction, 'Inbound') && ports.some(holdsPort);
}

async function admitsApi(subscription: Subscription, network: Network, subnet: string | undefined): Promise<boolean> {
  const found = securityGroupOf(network, subnet);
  if (!found) return false;
  const path = `${groupPath(found.group)}/providers/Microsoft.Network/networkSecurityGroups/${encodeURIComponent(found.name)}`;
  const { properties } = await subscription.get(`${path}?${VERSION}`, SecurityGroup);
  return properties.securityRules.some((rule) => opensApiPort(rule.properties));
}

/** `answers` are settled. */
export async function checkNetwork(subscription: Subscription, answers: Answers): Promise<Finding> {
  const { variables } = answers;
  const [name, group] = [networkOf(answers), networkGroupOf(answers)];
  if (!hasExistingNetwork(answers)) return pass(`A new network, ${name} (${variables.AZURE_VNET_CIDR}).`);
  if (answers.apiAllowedRanges?.length)
    return blockAt('apiAllowedRanges', `The network ${name} exists already.`, RANGES_NEED_NEW_NETWORK);
  const network = await findNetwork(subscription, answers);
  if (!network) {
    const fix = 'Check both names. For a new network, leave AZURE_VNET_RESOURCE_GROUP out.';
    return block('AZURE_VNET_NAME', `The resource group ${group} has no network ${name}.`, fix);
  }
  if (!sameName(network.location, variables.AZURE_LOCATION))
    return block('AZURE_LOCATION', `${name} is in ${network.location}.`, 'Use that region, or another network.');
  const { subnets, addressSpace } = network.properties;
  const lacking = ['AZURE_CONTROL_PLANE_SUBNET', 'AZURE_NODE_SUBNET'].find((one) => !subnetIn(network, variables[one]));
  if (lacking) {
    const names = subnets.slice(0, 10).map((subnet) => subnet.name);
    const fix = names.length > 0 ? `Set ${lacking} to one that it has: ${names.join(', ')}.` : 'Create it.';
    return block(lacking, `${name} has no subnet ${variables[lacking]}.`, fix);
  }
  const { AZURE_CONTROL_PLANE_SUBNET: controlPlanes, AZURE_NODE_SUBNET: workers } = variables;
  if (!(await admitsApi(subscription, network, controlPlanes))) {
    return block(
      'AZURE_CONTROL_PLANE_SUBNET',
      `No security group of ${controlPlanes} admits port ${API_PORT}, so nothing could reach the API server.`,
      'Give that subnet a security group that admits the port from this computer and from the machines’ public addresses.',
    );
  }
  if (!variables.AZURE_NODE_SECURITY_GROUP) {
    const detail = `${workers} has no security group in ${group}, so no LoadBalancer Service could get an address.`;
    return warn('AZURE_NODE_SUBNET', detail, 'Make one there, and attach it to that subnet.');
  }
  return pass(`${name} (${addressSpace.addressPrefixes.join(', ')}) in ${group}. A delete leaves it.`);
}
