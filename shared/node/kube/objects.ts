// Kubernetes objects as raw JSON: what all have in common, and the built-in kinds that we use.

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
export const CONFIG_MAP: Kind = { apiVersion: 'v1', kind: 'ConfigMap' };
export const SERVICE: Kind = { apiVersion: 'v1', kind: 'Service' };
export const SERVICE_ACCOUNT: Kind = { apiVersion: 'v1', kind: 'ServiceAccount' };
export const VOLUME_CLAIM: Kind = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
export const EVENT: Kind = { apiVersion: 'v1', kind: 'Event' };
export const DEPLOYMENT: Kind = { apiVersion: 'apps/v1', kind: 'Deployment' };
export const STATEFUL_SET: Kind = { apiVersion: 'apps/v1', kind: 'StatefulSet' };
export const DAEMON_SET: Kind = { apiVersion: 'apps/v1', kind: 'DaemonSet' };
export const LEASE: Kind = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };
export const ROLE: Kind = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role' };
export const ROLE_BINDING: Kind = { ...ROLE, kind: 'RoleBinding' };
export const CLUSTER_ROLE: Kind = { ...ROLE, kind: 'ClusterRole' };
export const CLUSTER_ROLE_BINDING: Kind = { ...ROLE, kind: 'ClusterRoleBinding' };
export const INGRESS: Kind = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' };
export const DEFINITION: Kind = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
export const MUTATING_WEBHOOKS: Kind = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'MutatingWebhookConfiguration',
};

/** A ConfigMap or a Secret. */
export interface DataObject extends KubeObject {
  data?: Record<string, string>;
}

/** The text under `key`, decoded if the object is a Secret. */
export function textIn(object: DataObject | undefined, key: string): string | undefined {
  const value = object?.data?.[key];
  return value !== undefined && object?.kind === SECRET.kind ? Buffer.from(value, 'base64').toString() : value;
}

export function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}

export function secretData(texts: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, base64(text)]));
}

/** No object has this version, so an apply that names it can create but never overwrite. */
export const ONLY_IF_ABSENT = '1';

export interface ServicePort {
  name?: string;
  port: number;
  protocol?: string;
  /** A number, or the name of a container's port. */
  targetPort?: number | string;
}

export interface Service extends KubeObject {
  spec: { clusterIP?: string; selector?: Record<string, string>; ports?: ServicePort[] };
}

export interface Claim extends KubeObject {
  spec: { storageClassName?: string; volumeName?: string; resources?: { requests?: { storage?: string } } };
  status?: { phase?: string; capacity?: { storage?: string } };
}

/** `ConfigMap "modeloperator"` */
export function describeObject({ kind, metadata }: KubeObject): string {
  return `${kind} "${metadata.name}"`;
}

/** The body of a binding that gives a role to a service account. */
export function binding(role: { kind: string; name: string }, account: { name: string; namespace: string }): object {
  return {
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', ...role },
    subjects: [{ kind: 'ServiceAccount', ...account }],
  };
}
