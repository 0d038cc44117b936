// The CRDs of our own providers, on Cluster API's v1beta2 contract.
import type { Failure } from '../../../shared/common/errors.ts';
import { groupOf, type Kind, type Manifest } from '../../../shared/node/kube/objects.ts';

export const PROVIDER_VERSION = 'v1alpha1';

/** `status.failure`: why the last attempt on an object failed. The provider goes on trying. */
export interface ReportedFailure extends Pick<Failure, 'code' | 'message' | 'remedy' | 'logTail'> {
  /** Milliseconds since the epoch. */
  time: number;
  /** It will not pass by itself, so a run that waits for the object fails. */
  isLasting: boolean;
}

export type Schema = Record<string, unknown>;
export const text: Schema = { type: 'string' };
export const flag: Schema = { type: 'boolean' };
export const record = (properties: Record<string, Schema>, extra: Schema = {}): Schema => ({
  type: 'object',
  properties,
  ...extra,
});
export const fixed: Schema = {
  'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'cannot be changed' }],
};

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

/** `summary` is the condition that `kubectl get` shows. */
export function crd(
  kind: Kind,
  provider: string,
  summary: string,
  spec: Schema,
  status: Record<string, Schema>,
): Manifest {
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
        'cluster.x-k8s.io/v1beta2': PROVIDER_VERSION,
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
          name: PROVIDER_VERSION,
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
