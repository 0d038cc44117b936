// The checks of a host's own network, and of its way to the other hosts.
import { type Finding, pass } from '../../../../../shared/common/checks.ts';
import { shellWord } from '../../../../../shared/common/shell.ts';
import { fitRanges } from '../../cloud/site.ts';
import { API_PORT } from '../questions.ts';
import { getsThrough, probeFrom } from './probes.ts';
import { blocks, isControlPlane, merged, type Subject, warns } from './subject.ts';
import { POD_NETWORK_PORT } from './system.ts';

const KUBELET_PORT = 10_250;
const ETCD_PORTS = [2379, 2380];
/** A worker tries only so many other workers, or a hundred hosts would make ten thousand connections. */
const WORKERS_TRIED = 8;

type Variables = Record<string, string>;

/** A route through a gateway is often a catch-all, such as 10.0.0.0/8, of which the site uses little. */
function rangeFindings({ title, facts }: Subject, variables: Variables): Finding[] {
  const routes = facts.routes.filter(({ cidr }) => Number(cidr.split('/')[1]) >= 8);
  const own = [
    ...routes.filter(({ gateway }) => !gateway).map(({ cidr }) => ({ what: `a network of ${title}`, at: cidr })),
    ...facts.addresses.map(({ address }) => ({ what: `an address of ${title}`, at: address })),
    ...facts.nameservers.map((at) => ({ what: `a name server of ${title}`, at })),
  ];
  const routed = routes.filter(({ gateway }) => gateway).map(({ cidr }) => ({ what: `a route of ${title}`, at: cidr }));
  const findings = (site: typeof own, judge: typeof blocks): Finding[] =>
    fitRanges(variables, () => false, site).problems.map(({ field, message }) =>
      judge(message, `Set ${field.replace('variables.', '')} to such a range.`, { field }),
    );
  return [...findings(own, blocks), ...findings(routed, warns)];
}

export function checkNetwork(subject: Subject, variables: Variables): Finding {
  const { title, field, facts, nodeAddress, isOurs } = subject;
  const held = facts.addresses.map(({ address }) => address);
  const choose = `Give it a \`nodeAddress\`: one of ${held.join(', ')}.`;
  const isLocal = (server: string): boolean => server.startsWith('127.') || server === '::1';
  if (held.length === 0) return blocks(`${title} has no IPv4 address.`, 'Give it one. Slipway’s clusters use IPv4.');
  return merged(
    `The other hosts will reach it at ${nodeAddress}.`,
    !held.includes(nodeAddress ?? '') &&
      blocks(
        nodeAddress ? `${title} does not have the address ${nodeAddress}.` : `${title} has several addresses.`,
        choose,
        {
          field: `${field}.nodeAddress`,
        },
      ),
    (facts.nameservers.length === 0 || facts.nameservers.some(isLocal)) &&
      blocks(
        `${title} has no name server that pods can use, so the cluster’s DNS would not start.`,
        'Name one that is not on loopback, in /etc/resolv.conf or in systemd-resolved. It need not answer.',
      ),
    ...(isOurs ? [] : rangeFindings(subject, variables)),
  );
}

/** Lets in the other hosts and the pods, and anyone to a control plane's API server. */
function firewallCommand(subject: Subject, peers: readonly Subject[], podCidr: string): { command?: string } {
  const others = peers.filter((peer) => peer !== subject).flatMap(({ nodeAddress }) => nodeAddress ?? []);
  const sources = [...others, podCidr].map(shellWord);
  const ports = isControlPlane(subject) ? [`${API_PORT}/tcp`] : [];
  if (subject.facts.firewall === 'ufw') {
    const rules = [...sources.map((source) => `from ${source}`), ...ports];
    return { command: rules.map((rule) => `sudo ufw allow ${rule}`).join(' && ') };
  }
  if (subject.facts.firewall !== 'firewalld') return {};
  const changes = [
    `--zone=trusted ${sources.map((source) => `--add-source=${source}`).join(' ')}`,
    ...ports.map((port) => `--add-port=${port}`),
  ];
  return {
    command: [...changes.map((change) => `--permanent ${change}`), '--reload']
      .map((flags) => `sudo firewall-cmd ${flags}`)
      .join(' && '),
  };
}

export interface Blocked {
  from: Subject;
  to: Subject;
  port: number;
}

/** Tries, from one host, the ports of the others that it will need. */
export async function blockedFrom(from: Subject, peers: readonly Subject[], signal: AbortSignal): Promise<Blocked[]> {
  const next = peers.indexOf(from) + 1;
  const others = [...peers.slice(next), ...peers.slice(0, next)].filter((peer) => peer !== from && peer.nodeAddress);
  const workers = others.filter((peer) => !isControlPlane(peer));
  const tried = [
    ...others.filter(isControlPlane),
    ...(isControlPlane(from) ? workers : workers.slice(0, WORKERS_TRIED)),
  ];
  const ways = tried.flatMap((to) => {
    const ports = isControlPlane(to) ? [API_PORT, ...(isControlPlane(from) ? ETCD_PORTS : [])] : [];
    return [...ports, KUBELET_PORT].map((port) => ({ from, to, port }));
  });
  const outcomes = await probeFrom(
    from.ssh,
    ways.map(({ to, port }) => ({ host: to.nodeAddress ?? '', port })),
    signal,
  );
  return ways.filter((_, index) => !getsThrough(outcomes[index]));
}

/** `blocked` are the ways for which this host answers. */
export function checkReach(
  subject: Subject,
  blocked: readonly Blocked[],
  peers: readonly Subject[],
  { POD_CIDR = '' }: Variables,
): Finding {
  const { title, facts } = subject;
  const [first] = blocked;
  if (first) {
    const { from, to } = first;
    const ports = blocked.filter((way) => way.from === from && way.to === to).map(({ port }) => port);
    const more = new Set(blocked.map((way) => `${way.from.field} ${way.to.field}`)).size - 1;
    return blocks(
      `${from.title} cannot reach ${to.title} at ${to.nodeAddress}, on TCP ${ports.join(', ')}.${more > 0 ? ` ${more} more of the ways between hosts fail too.` : ''}`,
      `Let the hosts through ${to.facts.firewall ?? 'any firewall'} on ${to.title}, or give each a \`nodeAddress\` on a network that they share.`,
      firewallCommand(to, peers, POD_CIDR),
    );
  }
  if (!facts.firewall) return pass(peers.length > 1 ? 'The other hosts reach it.' : 'It has no firewall.');
  return warns(
    `${title} has a firewall (${facts.firewall}), which Slipway does not change.`,
    `See that it lets in the pods, and ${POD_NETWORK_PORT} from the other hosts, which cannot be tried beforehand.`,
    firewallCommand(subject, peers, POD_CIDR),
  );
}
