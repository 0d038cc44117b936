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

export interface WithConditions extends KubeObject {
  status?: { conditions?: KubeCondition[] };
}

export function conditionOf(object: WithConditions | undefined, type: string): KubeCondition | undefined {
  return object?.status?.conditions?.find((condition) => condition.type === type);
}

export function isTrue(object: WithConditions | undefined, type: string): boolean {
  return conditionOf(object, type)?.status === 'True';
}

export function groupOf({ apiVersion }: Kind): string {
  return apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
}

export function reference({ apiVersion, kind }: Kind, name: string, namespace?: string): KubeObject {
  return { apiVersion, kind, metadata: { name, namespace } };
}

/** The same for two definitions of one object, whatever their versions. */
export function identityOf(object: KubeObject): string {
  return [groupOf(object), object.kind, object.metadata.namespace ?? '', object.metadata.name].join('/');
}

export const NAMESPACE: Kind = { apiVersion: 'v1', kind: 'Namespace' };
export const NODE: Kind = { apiVersion: 'v1', kind: 'Node' };
export const POD: Kind = { apiVersion: 'v1', kind: 'Pod' };
export const SECRET: Kind = { apiVersion: 'v1', kind: 'Secret' };
