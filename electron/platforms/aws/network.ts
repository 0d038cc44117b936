// What the answers say of the network.
import type { Answers } from '../../../shared/answers.ts';

export function subnetIdsOf({ variables }: Answers): string[] {
  return [...new Set((variables.AWS_SUBNET_IDS ?? '').split(/[\s,]+/).filter(Boolean))];
}

/** Upstream always takes three, and so three NAT gateways, which one control plane gains nothing from. */
export function zoneCountOf({ variables, controlPlanes }: Answers): number {
  return Number(variables.AWS_ZONE_COUNT ?? (controlPlanes > 1 ? 3 : 1));
}
