// The provider adopts a resource group, or a resource, that is tagged as owned by a cluster of its name.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Manifest } from '../../../../shared/node/kube/objects.ts';
import { nameFinding, specIn, unlessMissing } from '../cloud/name-check.ts';
import type { Finding } from '../../../../shared/common/checks.ts';
import { groupPath } from './names.ts';
import { foreignGroupOf } from './network.ts';
import { resourceGroupOf } from './questions.ts';
import { openSubscription, type Subscription } from './resource-manager.ts';

const OWNED_BY = 'sigs.k8s.io_cluster-api-provider-azure_cluster_';
const VERSION = 'api-version=2021-04-01';
const Resource = z.object({ name: z.string().default(''), tags: z.record(z.string(), z.string()).nullish() });

interface Spec {
  subscriptionID: string;
  resourceGroup: string;
  /** Of an AKS cluster. */
  resourceGroupName: string;
  /** For Azure Service Operator. */
  resources: Manifest[];
}

/** Azure does not mind the case of a tag's name. */
function ownersOf({ tags }: z.infer<typeof Resource>): string[] {
  return Object.entries(tags ?? {})
    .filter(([tag, value]) => tag.toLowerCase().startsWith(OWNED_BY) && value === 'owned')
    .map(([tag]) => tag.toLowerCase().slice(OWNED_BY.length));
}

export const findGroup = (subscription: Subscription, group: string): Promise<z.infer<typeof Resource> | undefined> =>
  subscription.get(`${groupPath(group)}?${VERSION}`, Resource).catch(unlessMissing);

async function inGroup(
  subscription: Subscription,
  group: string,
  answers: Answers,
  variable = 'AZURE_RESOURCE_GROUP',
): Promise<Finding> {
  const found = await findGroup(subscription, group);
  const owners = found ? ownersOf(found) : [];
  if (owners.includes(answers.name)) return nameFinding(answers, 'the subscription', `The resource group ${group}`);
  if (owners.length > 0) {
    return {
      status: 'block',
      detail: `The resource group ${group} belongs to the cluster ${owners[0]}, and is deleted whole with it.`,
      fix: 'Choose another resource group.',
      field: answers.variables[variable] ? `variables.${variable}` : 'name',
    };
  }
  const held = found ? await subscription.list(`${groupPath(group)}/resources?${VERSION}`, Resource) : [];
  const owned = held.find((resource) => ownersOf(resource).includes(answers.name));
  return nameFinding(answers, `the resource group ${group}`, owned?.name);
}

async function anywhere(subscription: Subscription, answers: Answers): Promise<Finding> {
  const query = `${VERSION}&$filter=${encodeURIComponent(`tagName eq '${OWNED_BY}${answers.name}'`)}`;
  const found = await Promise.all(
    ['resourcegroups', 'resources'].map((what) => subscription.list(`/${what}?${query}`, Resource)),
  );
  return nameFinding(answers, 'the subscription', found.flat()[0]?.name);
}

/** Azure Service Operator takes over a group that it is given, whatever its tags. */
function givenGroups(objects: readonly Manifest[]): string[] {
  return (specIn<Spec>(objects, 'AzureASOManagedCluster')?.resources ?? [])
    .filter(({ kind, metadata }) => {
      const policy = metadata?.annotations?.['serviceoperator.azure.com/reconcile-policy'] ?? 'manage';
      return kind === 'ResourceGroup' && policy === 'manage';
    })
    .map(({ metadata, spec }) => (spec as { azureName?: string } | undefined)?.azureName ?? metadata?.name);
}

export async function checkName(answers: Answers, objects: Manifest[], signal: AbortSignal): Promise<Finding> {
  const spec = specIn<Spec>(objects, 'AzureCluster') ?? specIn<Spec>(objects, 'AzureManagedControlPlane');
  const subscription = await openSubscription(answers, signal, spec?.subscriptionID);
  if (!answers.template) {
    // The network's group is adopted by its tags as the cluster's own is, and would then be deleted with it.
    const foreign = foreignGroupOf(answers);
    const there = foreign && (await inGroup(subscription, foreign, answers, 'AZURE_VNET_RESOURCE_GROUP'));
    return there && there.status === 'block' ? there : inGroup(subscription, resourceGroupOf(answers), answers);
  }
  for (const group of givenGroups(objects)) {
    if (!(await findGroup(subscription, group))) continue;
    const detail = `The resource group ${group} exists already, and would be deleted with this cluster.`;
    return { status: 'block', detail, fix: 'Choose another name.', field: 'name' };
  }
  const group =
    spec?.resourceGroup ||
    spec?.resourceGroupName ||
    objects.find(({ kind }) => kind === 'AzureCluster')?.metadata.name;
  return group ? inGroup(subscription, group, answers) : anywhere(subscription, answers);
}
