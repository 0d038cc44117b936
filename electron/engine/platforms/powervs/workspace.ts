// A user's template can have the provider make the workspace, which it then deletes with all its volumes.
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { Kind, KubeObject } from '../../../../shared/node/kube/objects.ts';
import type { DiskHolder } from '../platform.ts';

const POWERVS_CLUSTER: Kind = { apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta3', kind: 'IBMPowerVSCluster' };

interface PowerVsCluster extends KubeObject {
  status?: { serviceInstance?: { id?: string; controllerCreated?: boolean } };
}

export async function ownedWorkspaces(system: Kube, signal: AbortSignal): Promise<DiskHolder[]> {
  const { items } = await system.list<PowerVsCluster>(POWERVS_CLUSTER, undefined, signal);
  return items
    .flatMap(({ status }) => (status?.serviceInstance?.controllerCreated ? [status.serviceInstance.id] : []))
    .map((id) => ({ title: `the workspace ${id}`, holds: (diskId) => !diskId.includes(':/') }));
}
