// A host that was unreachable when its machine went still has that machine's kubelet and its certificate. Were it to
// come back, it would register its Node again and be given pods, so the cluster refuses that Node.
import type { Kube } from '../../../../shared/node/kube/client.ts';
import type { Kind } from '../../../../shared/node/kube/objects.ts';
import { sha256 } from '../../components/hash.ts';

const apiVersion = 'admissionregistration.k8s.io/v1';
const POLICY: Kind = { apiVersion, kind: 'ValidatingAdmissionPolicy' };
const BINDING: Kind = { apiVersion, kind: 'ValidatingAdmissionPolicyBinding' };
const FENCE_LABEL = 'slipway.io/fence';

const nameFor = (host: string): string => `slipway-replaced-${sha256(host).slice(0, 12)}`;

/** A later machine on the same host has another provider ID, so it is let in. */
export async function fence(kube: Kube, host: string, providerID: string, signal: AbortSignal): Promise<void> {
  const metadata = { name: nameFor(host), labels: { [FENCE_LABEL]: '' } };
  const spec = {
    matchConstraints: {
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['nodes'], operations: ['CREATE'] }],
    },
    validations: [
      {
        expression: `!has(object.spec.providerID) || object.spec.providerID != ${JSON.stringify(providerID)}`,
        message: 'This machine was taken out of the cluster. `slipway cluster clean-host` makes its host a spare.',
      },
    ],
  };
  await kube.apply({ ...POLICY, metadata, spec }, signal);
  await kube.apply({ ...BINDING, metadata, spec: { policyName: metadata.name, validationActions: ['Deny'] } }, signal);
}

/** Removes the fence of every host but these. */
export async function keepFences(kube: Kube, hosts: readonly string[], signal: AbortSignal): Promise<void> {
  const kept = new Set(hosts.map(nameFor));
  for (const kind of [BINDING, POLICY]) {
    const { items } = await kube.list({ ...kind, labelSelector: FENCE_LABEL }, undefined, signal);
    for (const object of items) if (!kept.has(object.metadata.name)) await kube.delete(object, signal);
  }
}
