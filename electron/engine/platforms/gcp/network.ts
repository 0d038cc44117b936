// What the answers say of the network.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { SiteRange } from '../account.ts';

export const networkOf = ({ name, variables }: Answers): string => variables.GCP_NETWORK_NAME ?? name;

/** The provider makes a network in auto mode, whose subnets Google takes from this range. */
export const NEW_SUBNETS: SiteRange[] = [{ what: 'the range of a new network’s subnets', at: '10.128.0.0/9' }];

/** Of a network that is named, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  return template || variables.GCP_NETWORK_NAME ? [] : NEW_SUBNETS;
}
