// What every Kubernetes object has in common.

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
}

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
}

export interface Kind {
  apiVersion: string;
  kind: string;
}

/** Enough to name one object. Every whole object is also a reference to itself. */
export interface KubeObject extends Kind {
  metadata: Metadata;
}

/** An object to send, with whatever other fields its kind has. */
export type Manifest = KubeObject & Record<string, unknown>;

export interface KubeCondition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  lastHeartbeatTime?: string;
  observedGeneration?: number;
}
