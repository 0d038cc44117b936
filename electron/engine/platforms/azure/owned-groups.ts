// The provider deletes a resource group that it made whole, with the disks that a CSI driver put there.
import type { Answers } from '../../../../shared/common/answers.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { Kind, KubeObject } from '../../../../shared/node/kube/objects.ts';
import type { DiskHolder } from '../platform.ts';

const RESOURCE_GROUP: Kind = { apiVersion: 'resources.azure.com/v1api20200601', kind: 'ResourceGroup' };
const POLICY = 'serviceoperator.azure.com/reconcile-policy';

function holder(group: string): DiskHolder {
  const name = group.toLowerCase();
  return {
    title: `the resource group ${group}`,
    holds(diskId): boolean {
      const id = diskId.toLowerCase();
      // A file share's id starts with its group, which is empty for the cluster's own.
      return id.includes(`/resourcegroups/${name}/`) || id.startsWith(`${name}#`) || id.startsWith('#');
    },
  };
}

export async function ownedGroups(
  { name, template, variables }: Answers,
  system: Kube | undefined,
  signal: AbortSignal,
): Promise<DiskHolder[]> {
  // A group that the user named may have been there before, which only the provider knows.
  if (!system) return template || variables.AZURE_RESOURCE_GROUP ? [] : [holder(name)];
  const { items } = await system.list<KubeObject & { spec: { azureName?: string } }>(RESOURCE_GROUP, undefined, signal);
  return items
    .filter(({ metadata }) => (metadata.annotations?.[POLICY] ?? 'manage') === 'manage')
    .map(({ metadata, spec }) => holder(spec.azureName ?? metadata.name));
}
