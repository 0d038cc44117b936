import type { Labels, LabelScheme } from '../../../../shared/node/juju/labels.ts';
import type { Kind, KubeObject } from '../../../../shared/node/kube/objects.ts';
import type { RegistryCredentials } from '../../../../shared/node/kube/pull-secret.ts';
import type { ModelKeys } from './keys.ts';
import type { ModelImages } from './summary.ts';

/** All that the model operator's objects are made from. */
export interface ModelSpec {
  name: string;
  uuid: string;
  labels: LabelScheme;
  images: ModelImages;
  /** Absent: the pull secret, if there is one, stays as it is. */
  credentials?: RegistryCredentials;
  storageClass?: string;
  keys: ModelKeys;
}

/** The kind and metadata of one of the model operator's objects. */
export function header(spec: ModelSpec, kind: Kind, name: string, moreLabels: Labels = {}): KubeObject {
  const labels = { ...spec.labels.modelOperator, ...spec.labels.managed, ...moreLabels };
  return { ...kind, metadata: { name, ...(kind.kind.startsWith('Cluster') ? {} : { namespace: spec.name }), labels } };
}
