// The check of the address at which the hosts and this computer will reach the API server.
import ipaddr from 'ipaddr.js';
import type { Answers } from '../../../../../shared/common/answers.ts';
import type { Finding } from '../../../../../shared/common/checks.ts';
import { proxyEnvironment } from '../../../../../shared/node/process/environment.ts';
import { overlap } from '../../ranges.ts';
import { API_PORT, sharedEndpoint } from '../questions.ts';
import { getsThrough, isAnswered, type Outcome, probeFrom, probeFromHere, type Target } from './probes.ts';
import { blocks, isControlPlane, merged, type Subject, warns } from './subject.ts';

const VIRTUAL_IP = { field: 'variables.VIRTUAL_IP' };
const BALANCER = { field: 'variables.CONTROL_PLANE_ENDPOINT' };

/** The provider and the kubeconfig use the API server directly, not through SSH. */
async function fromHere({ title, nodeAddress, facts }: Subject, signal: AbortSignal): Promise<Finding | undefined> {
  if (!nodeAddress || getsThrough(await probeFromHere({ host: nodeAddress, port: API_PORT }, signal))) return undefined;
  const { HTTPS_PROXY, https_proxy: proxy = HTTPS_PROXY } = proxyEnvironment();
  return (proxy ? warns : blocks)(
    `This computer cannot reach ${title} directly at ${nodeAddress}:${API_PORT}, where the API server will be.`,
    `Open that port in ${facts.firewall ?? 'any firewall'}. If the host is behind NAT or a jump host, use a VPN, or set CONTROL_PLANE_ENDPOINT to an address that leads there from here and from the hosts.`,
  );
}

function outsideNetwork(address: string, { title, facts, nodeAddress }: Subject): Finding | undefined {
  const own = facts.addresses.find((one) => one.address === nodeAddress);
  if (!own) return undefined;
  const cidr = `${own.address}/${own.prefix}`;
  const ends = [ipaddr.IPv4.networkAddressFromCIDR(cidr), ipaddr.IPv4.broadcastAddressFromCIDR(cidr)].map(String);
  if (overlap(cidr, `${address}/32`) && !ends.includes(address)) return undefined;
  return blocks(
    `${address} is not an address in the network of ${title}, ${ends[0]}/${own.prefix}.`,
    'Choose one in a network that all control planes are on. If they share none, use a load balancer.',
    VIRTUAL_IP,
  );
}

async function checkVirtualIp(
  target: Target,
  hosts: readonly Subject[],
  isNew: boolean,
  signal: AbortSignal,
): Promise<Finding> {
  const planes = hosts.filter(isControlPlane);
  const outside = planes.map((plane) => outsideNetwork(target.host, plane)).find(Boolean);
  if (outside) return outside;
  const [first] = planes;
  const [isTaken, ...unreached] = await Promise.all([
    isNew && first && isAnswered(first.ssh, target, signal),
    ...planes.map((plane) => fromHere(plane, signal)),
  ]);
  return merged(
    `${target.host} is ${isNew ? 'free, and ' : ''}in the control planes’ network.`,
    isTaken &&
      blocks(
        `Something already has the address ${target.host}.`,
        'Choose one that nothing uses, outside any DHCP range.',
        VIRTUAL_IP,
      ),
    unreached.find(Boolean),
  );
}

/** Some balancers refuse or drop connections while nothing behind them is up, so only a wrong name blocks. */
async function checkBalancer(target: Target, hosts: readonly Subject[], signal: AbortSignal): Promise<Finding> {
  const at = `${target.host}:${target.port}`;
  const tries = await Promise.all([
    probeFromHere(target, signal).then((outcome) => ({ title: 'this computer', outcome })),
    ...hosts.map(async ({ title, ssh }) => ({ title, outcome: (await probeFrom(ssh, [target], signal))[0] })),
  ]);
  const where = (...outcomes: Outcome[]): string =>
    tries.flatMap(({ title, outcome = 'silent' }) => (outcomes.includes(outcome) ? title : [])).join(', ');
  const [unnamed, closed] = [where('unnamed'), where('refused', 'silent')];
  return merged(
    `The load balancer at ${at} takes connections.`,
    unnamed !== '' &&
      blocks(
        `The name ${target.host} cannot be resolved on ${unnamed}.`,
        'Add it to DNS or /etc/hosts, or give an address.',
        BALANCER,
      ),
    closed !== '' &&
      warns(
        `${at} takes no connection from ${closed}.`,
        `That may only be because no API server is up yet. See that it passes TCP on to port ${API_PORT} of the control planes.`,
        BALANCER,
      ),
  );
}

/** `isNew`: the cluster does not exist yet, so nothing may hold its address. */
export async function checkEndpoint(
  answers: Answers,
  hosts: readonly Subject[],
  isNew: boolean,
  signal: AbortSignal,
): Promise<Finding | undefined> {
  const target = sharedEndpoint(answers);
  const plane = hosts.find(isControlPlane);
  if (target && !answers.variables.VIRTUAL_IP) return checkBalancer(target, hosts, signal);
  if (!plane?.nodeAddress) return undefined;
  if (target) return checkVirtualIp(target, hosts, isNew, signal);
  return merged(`This computer reaches ${plane.nodeAddress}.`, await fromHere(plane, signal));
}
