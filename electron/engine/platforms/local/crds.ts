// The local provider's two kinds, on Cluster API's v1beta2 contract.
import {
  groupOf,
  type Kind,
  type KubeCondition,
  type KubeObject,
  type Manifest,
} from '../../../../shared/node/kube/objects.ts';

const VERSION = 'v1alpha1';
export const LOCAL_CLUSTER: Kind = { apiVersion: `infrastructure.cluster.x-k8s.io/${VERSION}`, kind: 'LocalCluster' };
export const LOCAL_CONTROL_PLANE: Kind = {
  apiVersion: `controlplane.cluster.x-k8s.io/${VERSION}`,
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

type Schema = Record<string, unknown>;
const text: Schema = { type: 'string' };
const flag: Schema = { type: 'boolean' };
const record = (properties: Record<string, Schema>, extra: Schema = {}): Schema => ({
  type: 'object',
  properties,
  ...extra,
});
const fixed: Schema = { 'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'cannot be changed' }] };

const conditions: Schema = {
  type: 'array',
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['type'],
  items: record(
    {
      type: text,
      status: { ...text, enum: ['True', 'False', 'Unknown'] },
      reason: text,
      message: text,
      lastTransitionTime: { ...text, format: 'date-time' },
      observedGeneration: { type: 'integer' },
    },
    { required: ['type', 'status'] },
  ),
};

function crd(kind: Kind, provider: string, summary: string, spec: Schema, status: Record<string, Schema>): Manifest {
  const plural = `${kind.kind.toLowerCase()}s`;
  const column = (name: string, field: string): Schema => ({
    name,
    type: 'string',
    jsonPath: `.status.conditions[?(@.type=="${summary}")].${field}`,
  });
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${groupOf(kind)}`,
      labels: {
        'cluster.x-k8s.io/v1beta2': VERSION,
        'cluster.x-k8s.io/provider': provider,
        'clusterctl.cluster.x-k8s.io': '',
      },
    },
    spec: {
      group: groupOf(kind),
      scope: 'Namespaced',
      names: { kind: kind.kind, plural, categories: ['cluster-api'] },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [column(summary, 'status'), column('Message', 'message')],
          schema: {
            openAPIV3Schema: record({ spec: { ...spec, default: {} }, status: record({ ...status, conditions }) }),
          },
        },
      ],
    },
  };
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
