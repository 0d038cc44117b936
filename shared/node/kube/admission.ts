// Rules by which an API server refuses requests by itself, with no webhook to keep running.
import type { Kube } from './client.ts';
import type { Kind } from './objects.ts';

const apiVersion = 'admissionregistration.k8s.io/v1';
export const ADMISSION_POLICY: Kind = { apiVersion, kind: 'ValidatingAdmissionPolicy' };
export const ADMISSION_BINDING: Kind = { apiVersion, kind: 'ValidatingAdmissionPolicyBinding' };

export interface Admission {
  metadata: { name: string; labels?: Record<string, string> };
  requests: { group?: string; resources: string[]; operations: ('CREATE' | 'UPDATE')[] }[];
  /** In CEL: which of those requests are let through. */
  allows: string;
  /** What the others are told. */
  message: string;
}

export async function enforce(kube: Kube, admission: Admission, signal: AbortSignal): Promise<void> {
  const { metadata, requests, allows, message } = admission;
  const resourceRules = requests.map(({ group = '', ...rule }) => ({
    apiGroups: [group],
    apiVersions: ['v1'],
    ...rule,
  }));
  const policy = { matchConstraints: { resourceRules }, validations: [{ expression: allows, message }] };
  await kube.apply({ ...ADMISSION_POLICY, metadata, spec: policy }, signal);
  const binding = { policyName: metadata.name, validationActions: ['Deny'] };
  await kube.apply({ ...ADMISSION_BINDING, metadata, spec: binding }, signal);
}

export async function lift(kube: Kube, name: string, signal: AbortSignal): Promise<void> {
  for (const kind of [ADMISSION_BINDING, ADMISSION_POLICY]) await kube.delete({ ...kind, metadata: { name } }, signal);
}
