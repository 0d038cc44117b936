// A host's addresses, routes and ports, from the kernel's tables in /proc/net, since a bare host has no `ip` or `ss`.
import ipaddr from 'ipaddr.js';
import { overlap } from '../../ranges.ts';
import { type Report, sh } from './script.ts';

export interface HostAddress {
  address: string;
  /** Of the network that it is on. */
  prefix: number;
  /** Empty for an address that is on no network. */
  device: string;
}

export interface HostRoute {
  cidr: string;
  device: string;
  gateway: string | undefined;
}

export interface HostNetwork {
  /** IPv4, without loopback. */
  addresses: HostAddress[];
  /** That of the default route. */
  defaultAddress: string | undefined;
  routes: HostRoute[];
  /** Those that something listens on, such as `6443/tcp`. */
  ports: string[];
}

export const DEFAULT_ROUTE = '0.0.0.0/0';

/** Connecting a UDP socket to the gateway sends nothing, and makes the kernel choose the address to send from. */
export const READ_NETWORK = sh`
sed '1d; s/^/route /' /proc/net/route
awk '/32 host LOCAL/ { print "local", last } { last = $2 }' /proc/net/fib_trie
cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk '$4 == "0A" { print "port tcp", $2 }'
cat /proc/net/udp /proc/net/udp6 2>/dev/null | awk '$4 == "07" { print "port udp", $2 }'
gateway=$(awk '$2 $8 == "0000000000000000" { print $3; exit }' /proc/net/route | sed -E 's/(..)(..)(..)(..)/0x\4\3\2\1/')
[ -z "$gateway" ] || bash -c 'exec 3<>"/dev/udp/$0/9" && cat /proc/net/udp' "$gateway" 2>/dev/null |
  awk '$3 ~ /:0009$/ { print "source", $2 }'`;

/** The kernel prints an address in the CPU's byte order, which is little-endian on amd64 and arm64. */
function addressOf(hex: string | undefined): string | undefined {
  return hex && /^[\dA-F]{8}$/.test(hex) ? Buffer.from(hex, 'hex').reverse().join('.') : undefined;
}

function routeOf([device = '', destination, gateway, , , , , mask]: string[]): HostRoute[] {
  const [network, via, netmask] = [destination, gateway, mask].map(addressOf);
  const prefix = netmask && ipaddr.IPv4.parse(netmask).prefixLengthFromSubnetMask();
  if (!network || typeof prefix !== 'number') return [];
  return [{ cidr: `${network}/${prefix}`, device, gateway: via === '0.0.0.0' ? undefined : via }];
}

const prefixOf = ({ cidr }: HostRoute): number => Number(cidr.split('/')[1]);

export function readNetwork(report: Report): HostNetwork {
  const routes = report.rows('route').flatMap(routeOf);
  const links = routes
    .filter(({ cidr, gateway }) => !gateway && cidr !== DEFAULT_ROUTE)
    .toSorted((one, other) => prefixOf(other) - prefixOf(one));
  const addresses = [...new Set(report.all('local'))]
    .filter((address) => ipaddr.IPv4.isValidFourPartDecimal(address) && !address.startsWith('127.'))
    .map((address) => {
      const link = links.find(({ cidr }) => overlap(cidr, `${address}/32`));
      return { address, prefix: link ? prefixOf(link) : 32, device: link?.device ?? '' };
    });
  const source = addressOf(report.one('source')?.split(':')[0]);
  const way = routes.find(({ cidr }) => cidr === DEFAULT_ROUTE);
  const chosen =
    addresses.find(({ address }) => address === source) ??
    addresses.find(({ device }) => device === way?.device) ??
    (addresses.length === 1 ? addresses[0] : undefined);
  const ports = report.rows('port').map(([kind, local = '']) => `${Number.parseInt(local.slice(-4), 16)}/${kind}`);
  return { addresses, defaultAddress: chosen?.address, routes, ports: [...new Set(ports)] };
}
