// The machines reach the API server at its public address, so they come from the cluster's own public addresses.
// Azure picks those as it makes them, and they never change.
import * as z from 'zod';
import type { Answers } from '../../../../shared/common/answers.ts';
import { type Kube, retryOnConflict } from '../../../../shared/node/kube/client.ts';
import { CLUSTER_NAMESPACE } from '../../../../shared/node/kube/cluster-api.ts';
import { type KubeObject, reference } from '../../../../shared/node/kube/objects.ts';
import { IDENTITY } from './identity.ts';
import { groupPath } from './names.ts';
import { openSubscription } from './resource-manager.ts';
import { ownAddressRules, type SecurityRule } from './security-rules.ts';

const PublicAddress = z.object({ properties: z.object({ ipAddress: z.ipv4() }) });

type Named = { name?: string } | undefined;
type Balancer = { frontendIPs?: { publicIP?: Named }[] } | undefined;

interface Subnet {
  role: string;
  natGateway?: { ip?: Named };
  securityGroup: { securityRules?: SecurityRule[] };
}

interface AzureCluster extends KubeObject {
  spec: { resourceGroup: string; networkSpec: { subnets: Subnet[]; apiServerLB: Balancer; nodeOutboundLB: Balancer } };
}

async function addressesOf({ spec }: AzureCluster, answers: Answers, signal: AbortSignal): Promise<string[]> {
  const { subnets, apiServerLB, nodeOutboundLB } = spec.networkSpec;
  const names = [
    ...[apiServerLB, nodeOutboundLB].flatMap((one) => one?.frontendIPs ?? []).map(({ publicIP }) => publicIP?.name),
    ...subnets.map(({ natGateway }) => natGateway?.ip?.name),
  ].filter(Boolean);
  const subscription = await openSubscription(answers, signal);
  const folder = `${groupPath(spec.resourceGroup)}/providers/Microsoft.Network/publicIPAddresses`;
  const found = names.map((name) => subscription.get(`${folder}/${name}?api-version=2023-09-01`, PublicAddress));
  return (await Promise.all(found)).map(({ properties }) => properties.ipAddress);
}

export async function admitOwnAddresses(kube: Kube, answers: Answers, signal: AbortSignal): Promise<void> {
  if (!answers.apiAllowedRanges?.length) return;
  const ref = reference({ ...IDENTITY, kind: 'AzureCluster' }, answers.name, CLUSTER_NAMESPACE);
  await retryOnConflict(async () => {
    const cluster = await kube.find<AzureCluster>(ref, signal);
    if (!cluster) return;
    const own = ownAddressRules(await addressesOf(cluster, answers, signal));
    const { subnets } = cluster.spec.networkSpec;
    for (const { securityGroup } of subnets.filter(({ role }) => role === 'control-plane')) {
      const others = securityGroup.securityRules?.filter(({ name }) => !own.some((rule) => rule.name === name));
      securityGroup.securityRules = [...(others ?? []), ...own];
    }
    const { resourceVersion } = cluster.metadata;
    await kube.patch(cluster, { metadata: { resourceVersion }, spec: { networkSpec: { subnets } } }, '', signal);
  });
}
