// IPv4 ranges, as every platform's answers give them.
import ipaddr from 'ipaddr.js';

export interface RangeRule {
  example: string;
  /** Prefix lengths. */
  widest: number;
  narrowest: number;
}

export function isRange(cidr: string | undefined): cidr is string {
  return cidr !== undefined && ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr) && !/\/0\d/.test(cidr);
}

export function overlap(one: string, other: string): boolean {
  const [first, firstPrefix] = ipaddr.IPv4.parseCIDR(one);
  const [second, secondPrefix] = ipaddr.IPv4.parseCIDR(other);
  return first.match(second, Math.min(firstPrefix, secondPrefix));
}

export function rangeProblem(cidr: string, { example, widest, narrowest }: RangeRule): string | undefined {
  if (!isRange(cidr)) return `${JSON.stringify(cidr)} is not an IPv4 range such as ${example}.`;
  const [address, prefix] = ipaddr.IPv4.parseCIDR(cidr);
  if (prefix < widest || prefix > narrowest) return `Use a range from /${widest} to /${narrowest}.`;
  const network = ipaddr.IPv4.networkAddressFromCIDR(cidr).toString();
  if (network !== address.toString()) return `A range starts at its first address: ${network}/${prefix}.`;
  const use = address.range();
  const isSpecial = ['unspecified', 'loopback', 'linkLocal', 'multicast', 'broadcast'].includes(use);
  return isSpecial ? `${cidr} is set aside for ${use} addresses.` : undefined;
}
