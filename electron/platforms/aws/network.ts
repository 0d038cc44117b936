// What the answers say of the network.
import ipaddr from 'ipaddr.js';
import type { Answers } from '../../../shared/answers.ts';
import { overlap } from '../local/network.ts';

export function subnetIdsOf({ variables }: Answers): string[] {
  return [...new Set((variables.AWS_SUBNET_IDS ?? '').split(/[\s,]+/).filter(Boolean))];
}

/** Upstream always takes three, and so three NAT gateways, which one control plane gains nothing from. */
export function zoneCountOf({ variables, controlPlanes }: Answers): number {
  return Number(variables.AWS_ZONE_COUNT ?? (controlPlanes > 1 ? 3 : 1));
}

export function isRange(cidr: string | undefined): cidr is string {
  return cidr !== undefined && ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr);
}

/** The variables of the cluster's own ranges that overlap a VPC's. */
export function rangesOverlapping(vpcCidr: string, { variables }: Answers): string[] {
  return ['POD_CIDR', 'SERVICE_CIDR'].filter((name) => {
    const range = variables[name];
    return isRange(range) && overlap(range, vpcCidr);
  });
}
