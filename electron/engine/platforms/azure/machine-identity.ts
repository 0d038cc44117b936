// What the cloud controller and the disk driver sign in with on a control plane. Workers run neither, and get nothing:
// any pod can ask the metadata service for its machine's identity.
import type { Answers } from '../../../../shared/common/answers.ts';
import { groupPath } from './names.ts';
import { foreignGroupOf } from './network.ts';
import { resourceGroupOf, WITH_SECRET } from './questions.ts';

/** Azure's built-in Contributor role. */
const CONTRIBUTOR = 'b24988ac-6180-42a0-ab88-20f7382dd24c';

export type MachineIdentity = 'UserAssigned' | 'SystemAssigned' | 'ClientSecret';

export const hasClientSecret = ({ variables }: Answers): boolean => variables.CLUSTER_IDENTITY_TYPE === WITH_SECRET;

/** `mayAssignRoles` is the account's to say. The one role that the provider assigns cannot cover a second group. */
export function machineIdentityOf(answers: Answers, mayAssignRoles = true): MachineIdentity {
  const { USER_IDENTITY, AZURE_MACHINE_IDENTITY: chosen } = answers.variables;
  if (USER_IDENTITY) return 'UserAssigned';
  if (chosen === 'SystemAssigned' || chosen === 'ClientSecret') return chosen;
  const isPossible = mayAssignRoles && !foreignGroupOf(answers);
  return !isPossible && hasClientSecret(answers) ? 'ClientSecret' : 'SystemAssigned';
}

/** Below the subscription. */
export function userIdentityPath({ variables: { CI_RG = '', USER_IDENTITY } }: Answers): string {
  return `${groupPath(CI_RG)}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${USER_IDENTITY}`;
}

/** With none of these, the provider writes the client secret into the machine's azure.json. */
export function identityFields(answers: Answers): object {
  const identity = machineIdentityOf(answers);
  const subscription = `/subscriptions/${answers.variables.AZURE_SUBSCRIPTION_ID}`;
  if (identity === 'ClientSecret') return {};
  if (identity === 'UserAssigned')
    return {
      identity,
      userAssignedIdentities: [{ providerID: `azure://${subscription}${userIdentityPath(answers)}` }],
    };
  return {
    identity,
    systemAssignedIdentityRole: {
      scope: subscription + groupPath(resourceGroupOf(answers)),
      definitionID: `${subscription}/providers/Microsoft.Authorization/roleDefinitions/${CONTRIBUTOR}`,
    },
  };
}
