import * as z from 'zod';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { externalNetworks, floatingIps, routers, subnets } from './inventory.ts';
import type { Project } from './project.ts';
import { nameservers } from './questions.ts';

const EXTERNAL = 'OPENSTACK_EXTERNAL_NETWORK_ID';
const SUBNET = 'OPENSTACK_SUBNET_ID';
const ROUTER = 'OPENSTACK_ROUTER_ID';
const FLOATING_IP = 'OPENSTACK_API_SERVER_FLOATING_IP';
/** Of Octavia's API 2, the first with `allowed_cidrs`. */
const RANGES_SINCE = 12;

/** The router and the floating IP that the user names must be on the external network. */
async function judgeOwn(project: Project, external: { id: string; name: string }): Promise<Finding | undefined> {
  const { [ROUTER]: id, [FLOATING_IP]: address } = project.answers.variables;
  if (id) {
    const [router] = await routers(project, { id });
    if (!router) return block(ROUTER, `${project.title} has no router ${id}.`, 'Give the ID of the subnet’s router.');
    if (router.external_gateway_info?.network_id !== external.id) {
      const detail = `The router ${router.name} has no gateway on ${external.name}.`;
      return block(ROUTER, detail, `Give it one, or set ${EXTERNAL} to the network of its gateway.`);
    }
  }
  if (!address) return undefined;
  const [own] = await floatingIps(project, { floating_ip_address: address });
  const fix = `Make one with \`openstack floating ip create ${external.id}\`, or leave the answer empty.`;
  if (own?.floating_network_id !== external.id)
    return block(FLOATING_IP, `${project.title} has no floating IP ${address} on ${external.name}.`, fix);
  // The provider would take it away from whatever has it.
  return own.port_id ? block(FLOATING_IP, `${address} is in use, by the port ${own.port_id}.`, fix) : undefined;
}

export async function checkExternalNetwork(project: Project): Promise<Finding> {
  const id = project.answers.variables[EXTERNAL];
  const all = await externalNetworks(project);
  if (all.length === 0) {
    const detail = `${project.title} has no external network, so the API server can have no floating IP.`;
    return block(EXTERNAL, detail, 'Ask the cloud’s operator for one, or use a template of your own.');
  }
  const fix = `Set ${EXTERNAL} to one of: ${all.map((one) => `${one.id} (${one.name})`).join(', ')}.`;
  const [chosen, another] = all.filter((one) => !id || one.id === id);
  if (!chosen) return block(EXTERNAL, `${project.title} has no external network ${id}.`, fix);
  if (another) return block(EXTERNAL, `${project.title} has ${all.length} external networks.`, fix);
  return (await judgeOwn(project, chosen)) ?? pass(chosen.name || chosen.id);
}

export async function checkSubnet(project: Project, id: string): Promise<Finding> {
  const [subnet] = await subnets(project, { id });
  const another = 'Give an IPv4 subnet from `openstack subnet list`, or leave the answer empty for a new one.';
  if (!subnet) return block(SUBNET, `${project.title} has no subnet ${id}.`, another);
  const title = `${subnet.name || id} (${subnet.cidr})`;
  if (subnet.ip_version !== 4) return block(SUBNET, `${title} is not an IPv4 subnet.`, another);
  if (!subnet.enable_dhcp)
    return warn(SUBNET, `${title} has no DHCP, so a machine may never learn its address.`, 'Turn DHCP on.');
  const Port = z.object({ device_owner: z.string() });
  const ports = await project.list('network', `ports?fixed_ips=subnet_id=${id}&fields=device_owner`, 'ports', Port);
  // The router of a shared network may be another project's, which is hidden.
  if (ports.some(({ device_owner }) => device_owner.includes('router'))) return pass(title);
  const detail = `Slipway sees no router on ${title}, and the API server’s floating IP needs one.`;
  return warn(SUBNET, detail, 'Add the subnet to a router that has a gateway on the external network.');
}

/** Neutron does not tell whether its own resolver forwards queries, so this can only warn. */
export async function checkDns(project: Project): Promise<Finding> {
  const { [SUBNET]: id, OPENSTACK_DNS_NAMESERVERS: given } = project.answers.variables;
  const servers = id ? ((await subnets(project, { id }))[0]?.dns_nameservers ?? []) : nameservers(given);
  if (servers.length > 0) return pass(servers.join(', '));
  const detail = 'The subnet names no DNS server. On many clouds the machines then cannot pull images.';
  return id
    ? warn(SUBNET, detail, `Give it one with \`openstack subnet set --dns-nameserver ADDRESS ${id}\`.`)
    : warn('OPENSTACK_DNS_NAMESERVERS', detail, 'Set OPENSTACK_DNS_NAMESERVERS, unless the cloud supplies its own.');
}

/** Where Octavia cannot limit who connects, the provider drops the ranges without a word. */
export async function checkAllowedRanges(project: Project): Promise<Finding> {
  const Versions = z.object({ versions: z.array(z.object({ id: z.string() })) });
  const [{ versions }, providers] = await Promise.all([
    project.request('GET', new URL('..', project.url('load-balancer', '')), Versions),
    project.list('load-balancer', 'lbaas/providers', 'providers', z.object({ name: z.string() })),
  ]);
  const version = versions.at(-1)?.id ?? 'v2.0';
  const names = providers.map(({ name }) => name);
  const refuse = (why: string): Finding => ({
    status: 'block',
    detail: `${why}, so the API server would be open to every address.`,
    fix: 'Leave apiAllowedRanges out.',
    field: 'apiAllowedRanges',
  });
  if (!(Number(version.split('.')[1]) >= RANGES_SINCE)) return refuse(`Octavia’s API is ${version}, before v2.12`);
  if (names.includes('ovn') && !names.includes('amphora')) return refuse('Octavia has OVN and not Amphora');
  return pass('The load balancer admits only these, and the cluster’s own machines.');
}
