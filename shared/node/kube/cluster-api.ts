// The parts of Cluster API's v1beta2 contract that we read and write.
import { groupOf, type Kind, type KubeObject, type WithConditions } from './objects.ts';

export const CLUSTER: Kind = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster' };
export const MACHINE: Kind = { ...CLUSTER, kind: 'Machine' };
export const MACHINE_DEPLOYMENT: Kind = { ...CLUSTER, kind: 'MachineDeployment' };
export const KUBEADM_CONTROL_PLANE: Kind = {
  apiVersion: 'controlplane.cluster.x-k8s.io/v1beta2',
  kind: 'KubeadmControlPlane',
};
export const KUBEADM_CONFIG: Kind = { apiVersion: 'bootstrap.cluster.x-k8s.io/v1beta2', kind: 'KubeadmConfig' };
export const MACHINE_POOL: Kind = { ...CLUSTER, kind: 'MachinePool' };
export const HEALTH_CHECK: Kind = { ...CLUSTER, kind: 'MachineHealthCheck' };
/** Each cluster has a system of its own, so one namespace is enough. */
export const CLUSTER_NAMESPACE = 'default';
/** On the MachineDeployment of one of the answers' `pools`. */
export const POOL_LABEL = 'slipway.io/pool';
export const CLUSTER_NAME_LABEL = 'cluster.x-k8s.io/cluster-name';
export const CONTROL_PLANE_LABEL = 'cluster.x-k8s.io/control-plane';
export const DEPLOYMENT_NAME_LABEL = 'cluster.x-k8s.io/deployment-name';
/** Annotations on a Node: the name of its Machine, and of that Machine's owner. */
export const NODE_MACHINE = 'cluster.x-k8s.io/machine';
export const NODE_OWNER = 'cluster.x-k8s.io/owner-name';

export interface ContractReference {
  apiGroup: string;
  kind: string;
  name: string;
}

export interface Cluster extends WithConditions {
  spec: {
    paused?: boolean;
    infrastructureRef?: ContractReference;
    controlPlaneRef?: ContractReference;
    clusterNetwork?: { pods?: { cidrBlocks?: string[] }; services?: { cidrBlocks?: string[] } };
  };
}

export function isCluster(object: KubeObject): object is Cluster {
  return object.kind === CLUSTER.kind && groupOf(object) === groupOf(CLUSTER);
}

export function isClusterClass(object: KubeObject): boolean {
  return object.kind === 'ClusterClass' && groupOf(object) === groupOf(CLUSTER);
}

export function isReferredTo(object: KubeObject, cluster: Cluster, ref: ContractReference | undefined): boolean {
  const { name, namespace } = object.metadata;
  return (
    object.kind === ref?.kind &&
    groupOf(object) === ref.apiGroup &&
    name === ref.name &&
    namespace === cluster.metadata.namespace
  );
}

export function kubeconfigSecretName(cluster: string): string {
  return `${cluster}-kubeconfig`;
}
