// What the answers say of the network.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { SiteRange } from '../account.ts';
import { DEFAULT_VPC_CIDR } from './questions.ts';

export function subnetIdsOf({ variables }: Answers): string[] {
  return [...new Set((variables.AWS_SUBNET_IDS ?? '').split(/[\s,]+/).filter(Boolean))];
}

/** Upstream always takes three, and so three NAT gateways, which one control plane gains nothing from. */
export function zoneCountOf({ variables, controlPlanes }: Answers): number {
  return Number(variables.AWS_ZONE_COUNT ?? (controlPlanes > 1 ? 3 : 1));
}

/** Of a VPC of the user's, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  if (template || variables.AWS_VPC_ID) return [];
  return [{ what: 'the VPC’s range', at: variables.AWS_VPC_CIDR ?? DEFAULT_VPC_CIDR }];
}
