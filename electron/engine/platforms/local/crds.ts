// The local provider's two kinds, on Cluster API's v1beta2 contract.
import { type Kind, type KubeCondition, type KubeObject, type Manifest } from '../../../../shared/node/kube/objects.ts';
import { crd, fixed, flag, PROVIDER_VERSION, record, text } from '../provider-crd.ts';

export const LOCAL_CLUSTER: Kind = {
  apiVersion: `infrastructure.cluster.x-k8s.io/${PROVIDER_VERSION}`,
  kind: 'LocalCluster',
};
export const LOCAL_CONTROL_PLANE: Kind = {
  apiVersion: `controlplane.cluster.x-k8s.io/${PROVIDER_VERSION}`,
  kind: 'LocalControlPlane',
};

/** The machine that the cluster runs in: its namespaces, its data and its port. */
export interface LocalCluster extends KubeObject {
  spec: { nodes: number; controlPlaneEndpoint?: { host: string; port: number } };
  status?: { initialization?: { provisioned?: boolean }; conditions?: KubeCondition[] };
}

/** The control plane in that machine: its version, its kubeconfig and its health. */
export interface LocalControlPlane extends KubeObject {
  spec: { version: string };
  status?: { initialization?: { controlPlaneInitialized?: boolean }; conditions?: KubeCondition[] };
}

export function localCrds(kubernetesVersion: string): Manifest[] {
  const nodes = { type: 'integer', default: 1, minimum: 0, maximum: 1, description: 'One node, or none.', ...fixed };
  const endpoint = record(
    { host: { ...text, enum: ['127.0.0.1'] }, port: { type: 'integer', minimum: 1024, maximum: 65_535 } },
    { required: ['host', 'port'], description: 'Left out, the provider takes a free port.', ...fixed },
  );
  const version = { ...text, default: kubernetesVersion, enum: [kubernetesVersion] };
  return [
    crd(LOCAL_CLUSTER, 'infrastructure-local', 'Ready', record({ nodes, controlPlaneEndpoint: endpoint }), {
      initialization: record({ provisioned: flag }),
    }),
    crd(LOCAL_CONTROL_PLANE, 'control-plane-local', 'Available', record({ version }), {
      initialization: record({ controlPlaneInitialized: flag }),
      version: text,
      externalManagedControlPlane: flag,
    }),
  ];
}
