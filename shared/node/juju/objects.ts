// Kubernetes objects other than pods, as far as both the desktop and the agents use them.
import type { Kind, KubeObject } from '../kube/kube-objects.ts';
import type { Labels } from './labels.ts';

export const INGRESS: Kind = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' };
export const DEFINITION: Kind = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };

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
  spec: { clusterIP?: string; selector?: Labels; ports?: ServicePort[] };
}

export interface Claim extends KubeObject {
  spec: { storageClassName?: string; resources?: { requests?: { storage?: string } } };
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
