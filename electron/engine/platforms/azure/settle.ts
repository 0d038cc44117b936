// What the account decides for a new cluster.
import type { Answers } from '../../../../shared/common/answers.ts';
import { codeOf } from '../../../../shared/common/errors.ts';
import { withoutEmpty } from '../../../../shared/common/maps.ts';
import { machineIdentityOf } from './machine-identity.ts';
import { findNetwork, workersSecurityGroup } from './network-check.ts';
import { networkGroupOf, networkOf } from './network.ts';
import { CONTROL_PLANE_SIZE } from './questions.ts';
import type { Subscription } from './resource-manager.ts';
import { mayAssignRoles } from './rights.ts';
import { type Sizes, zonesOfRegion } from './sizes.ts';

/** A sign-in that may build a cluster need not be allowed to look at everything. */
export function isRefusal(error: unknown): boolean {
  return ['cloud-refused', 'cloud-not-found', 'cloud-unreadable'].includes(codeOf(error) ?? '');
}

function unlessRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
  return undefined;
}

/** Nothing if the control planes' size is in every zone. */
function narrowedZones(sizes: Sizes, { variables }: Answers): string | undefined {
  const zones = sizes.get(variables[CONTROL_PLANE_SIZE]?.toLowerCase() ?? '')?.zones ?? [];
  return zones.length < zonesOfRegion(sizes).length ? zones.join(',') : undefined;
}

export async function settle(
  subscription: Subscription,
  answers: Answers,
  listing: Promise<Sizes>,
): Promise<Record<string, string>> {
  const { variables } = answers;
  const [sizes, network, mayAssign = false] = await Promise.all([
    listing.catch(unlessRefused),
    findNetwork(subscription, answers).catch(unlessRefused),
    mayAssignRoles(subscription, answers).catch(unlessRefused),
  ]);
  return withoutEmpty({
    AZURE_MACHINE_IDENTITY: variables.USER_IDENTITY ? undefined : machineIdentityOf(answers, mayAssign),
    AZURE_CONTROL_PLANE_ZONES: variables.AZURE_CONTROL_PLANE_ZONES ?? (sizes && narrowedZones(sizes, answers)),
    ...(network && {
      AZURE_VNET_NAME: networkOf(answers),
      AZURE_VNET_RESOURCE_GROUP: networkGroupOf(answers),
      AZURE_NODE_SECURITY_GROUP: variables.AZURE_NODE_SECURITY_GROUP ?? workersSecurityGroup(network, answers),
    }),
  });
}
