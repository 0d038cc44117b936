import ipaddr from 'ipaddr.js';
import { overlap, rangeProblem } from '../ranges.ts';

export const DEFAULT_POD_CIDR = '10.244.0.0/16';
export const DEFAULT_SERVICE_CIDR = '10.96.0.0/16';

// slirp4netns's own addresses. Every node has the same ones, each in its own network namespace.
export const UPLINK_CIDR = '10.0.2.0/24';
export const NODE_ADDRESS = '10.0.2.100';
export const UPLINK_DNS = '10.0.2.3';

/** The widest Service range that the API server takes, and the narrowest that holds a node's pods. */
const PREFIXES = { widest: 12, narrowest: 24 };
const USABLE_RANGES = new Set(['private', 'carrierGradeNat', 'unicast', 'reserved', 'benchmarking']);

export function cidrProblem(cidr: string): string | undefined {
  const problem = rangeProblem(cidr, { example: DEFAULT_POD_CIDR, ...PREFIXES });
  if (problem) return problem;
  const [address] = ipaddr.IPv4.parseCIDR(cidr);
  if (!USABLE_RANGES.has(address.range())) return `${cidr} is set aside for ${address.range()} addresses.`;
  return overlap(cidr, UPLINK_CIDR) ? `It overlaps ${UPLINK_CIDR}, which the node itself uses.` : undefined;
}

/** The address `offset` (under 256) places into a range that `cidrProblem` accepts. */
export function addressIn(cidr: string, offset: number): string {
  return cidr.replace(/\d+\/\d+$/, String(offset));
}
