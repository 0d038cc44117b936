// What the answers say of the resource group and the network.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { SiteRange } from '../account.ts';

export const resourceGroupOf = ({ name, variables }: Answers): string => variables.AZURE_RESOURCE_GROUP ?? name;
export const networkOf = ({ name, variables }: Answers): string => variables.AZURE_VNET_NAME ?? `${name}-vnet`;

/** The provider's defaults. */
export const NEW_SUBNETS: SiteRange[] = [
  { what: 'the control planes’ subnet', at: '10.0.0.0/16' },
  { what: 'the workers’ subnet', at: '10.1.0.0/16' },
];

/** Of a network that is named, only the account can tell. */
export function site({ template, variables }: Answers): SiteRange[] {
  return template || variables.AZURE_VNET_NAME ? [] : NEW_SUBNETS;
}
