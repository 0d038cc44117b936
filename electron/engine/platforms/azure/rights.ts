// What the sign-in's roles allow.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { block, type Finding, pass, warn } from '../../../../shared/common/checks.ts';
import { unlessMissing } from '../cloud/name-check.ts';
import { machineIdentityOf, userIdentityPath } from './machine-identity.ts';
import { findGroup } from './name-check.ts';
import { groupPath } from './names.ts';
import { foreignGroupOf, hasExistingNetwork, networkOf, networkPath } from './network.ts';
import { resourceGroupOf } from './questions.ts';
import type { Subscription } from './resource-manager.ts';

const ASSIGN_ROLES = 'Microsoft.Authorization/roleAssignments/write';
const JOIN_SUBNET = 'Microsoft.Network/virtualNetworks/subnets/join/action';
const ASSIGN_IDENTITY = 'Microsoft.ManagedIdentity/userAssignedIdentities/assign/action';
const OF_GROUP = ['Microsoft.Resources/subscriptions/resourceGroups'];
const OF_MACHINES = [
  ...['virtualMachines', 'disks'].map((type) => `Microsoft.Compute/${type}`),
  ...['loadBalancers', 'publicIPAddresses', 'networkInterfaces'].map((type) => `Microsoft.Network/${type}`),
];
const OF_NETWORK = ['virtualNetworks', 'networkSecurityGroups', 'routeTables', 'natGateways'].map(
  (type) => `Microsoft.Network/${type}`,
);

const Permission = z.object({ actions: z.array(z.string()), notActions: z.array(z.string()).default([]) });

/** `notActions` take away only from their own role, so another may still grant the action. */
export function allows(permissions: readonly z.infer<typeof Permission>[], action: string): boolean {
  const covers = (pattern: string): boolean =>
    new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`, 'i').test(action);
  return permissions.some(({ actions, notActions }) => actions.some(covers) && !notActions.some(covers));
}

async function rightsAt(subscription: Subscription, scope: string): Promise<(action: string) => boolean> {
  const path = `${scope}/providers/Microsoft.Authorization/permissions?api-version=2022-04-01`;
  const permissions = await subscription.list(path, Permission);
  return (action) => allows(permissions, action);
}

/** A group that is still to be made inherits the subscription's roles. */
async function clusterScope(subscription: Subscription, answers: Answers): Promise<{ path: string; title: string }> {
  const group = resourceGroupOf(answers);
  if (await findGroup(subscription, group)) return { path: groupPath(group), title: `the resource group ${group}` };
  return { path: '', title: 'the subscription' };
}

export async function mayAssignRoles(subscription: Subscription, answers: Answers): Promise<boolean> {
  return (await rightsAt(subscription, (await clusterScope(subscription, answers)).path))(ASSIGN_ROLES);
}

export async function checkRights(subscription: Subscription, answers: Answers): Promise<Finding> {
  const { path, title } = await clusterScope(subscription, answers);
  const isJoining = hasExistingNetwork(answers);
  const types = [...(path ? [] : OF_GROUP), ...OF_MACHINES, ...(isJoining ? [] : OF_NETWORK)];
  const may = await rightsAt(subscription, path);
  const [lacking, ...more] = types.flatMap((type) => [`${type}/write`, `${type}/delete`]).filter((one) => !may(one));
  if (lacking) {
    return block(
      'AZURE_SUBSCRIPTION_ID',
      `This sign-in lacks ${lacking}${more.length > 0 ? ` and ${more.length} more` : ''} on ${title}.`,
      `Give it the Contributor role there${path ? '' : ', or name a resource group on which it has that role'}.`,
    );
  }
  const subnet = `${networkPath(answers)}/subnets/${answers.variables.AZURE_NODE_SUBNET}`;
  if (isJoining && !(await rightsAt(subscription, subnet))(JOIN_SUBNET)) {
    const detail = `This sign-in may not put machines into ${networkOf(answers)}.`;
    return block('AZURE_VNET_NAME', detail, 'Give it the Network Contributor role on that network.');
  }
  return pass(`This sign-in may make and delete the cluster’s resources in ${title}.`);
}

async function checkUserIdentity(subscription: Subscription, answers: Answers): Promise<Finding> {
  const { USER_IDENTITY: name, CI_RG: group } = answers.variables;
  const path = userIdentityPath(answers);
  if (!(await subscription.get(`${path}?api-version=2023-01-31`, z.object({})).catch(unlessMissing)))
    return block('USER_IDENTITY', `${group} has no managed identity ${name}.`, 'Check both names, or create it.');
  if ((await rightsAt(subscription, path))(ASSIGN_IDENTITY))
    return pass(`The control planes run as ${name}. Slipway does not check that identity’s own roles.`);
  const fix = 'Give it the Managed Identity Operator role on that identity.';
  return block('USER_IDENTITY', `This sign-in may not give ${name} to a machine.`, fix);
}

/** `answers` are settled. `wasChosen`: the user asked for this kind of identity. */
export async function checkIdentity(
  subscription: Subscription,
  answers: Answers,
  wasChosen: boolean,
): Promise<Finding> {
  const identity = machineIdentityOf(answers);
  if (identity === 'UserAssigned') return checkUserIdentity(subscription, answers);
  const variable = 'AZURE_MACHINE_IDENTITY';
  const ownIdentity = 'name a managed identity of your own as USER_IDENTITY.';
  const fix = `Give this sign-in the role Role Based Access Control Administrator, or ${ownIdentity}`;
  if (identity === 'ClientSecret') {
    const copied = 'Your client secret is copied to the control planes';
    if (wasChosen) return pass(`${copied}.`);
    if (!foreignGroupOf(answers)) return warn(variable, `${copied}, since it may not assign roles.`, fix);
    return warn(variable, `${copied}, since they need rights in two resource groups.`, `To avoid that, ${ownIdentity}`);
  }
  if (await mayAssignRoles(subscription, answers))
    return pass('Each control plane gets a managed identity of its own.');
  return block(variable, 'The control planes’ identities need a role, and this sign-in may not assign roles.', fix);
}
