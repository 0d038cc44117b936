import { isCluster, isClusterClass } from '../../../shared/node/kube/cluster-api.ts';
import type { KubeObject } from '../../../shared/node/kube/objects.ts';

export interface Pool {
  name?: string;
  replicas?: number;
}

/** v1beta1 names the class in `class`, and v1beta2 in `classRef`. */
export interface Topology {
  class?: string;
  classRef?: { name?: string };
  version?: string;
  controlPlane?: Pool;
  workers?: { machineDeployments?: Pool[]; machinePools?: Pool[] };
}

export function topologyIn(objects: readonly KubeObject[]): Topology | undefined {
  return (objects.find(isCluster) as { spec?: { topology?: Topology } } | undefined)?.spec?.topology;
}

export function missingClass(objects: readonly KubeObject[]): string | undefined {
  const topology = topologyIn(objects);
  const name = topology?.classRef?.name ?? topology?.class;
  return objects.some((object) => isClusterClass(object) && object.metadata.name === name) ? undefined : name;
}
