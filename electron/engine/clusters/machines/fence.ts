// A host that was unreachable when its machine went still has that machine's kubelet and its certificate. Were it to
// come back, it would register its Node again and be given pods, so the cluster refuses that Node.
import { ADMISSION_POLICY, enforce, lift } from '../../../../shared/node/kube/admission.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { sha256 } from '../../components/hash.ts';

const FENCE_LABEL = 'slipway.io/fence';

const nameFor = (host: string): string => `slipway-replaced-${sha256(host).slice(0, 12)}`;

/** A later machine on the same host has another provider ID, so it is let in. */
export async function fence(kube: Kube, host: string, providerID: string, signal: AbortSignal): Promise<void> {
  await enforce(
    kube,
    {
      metadata: { name: nameFor(host), labels: { [FENCE_LABEL]: '' } },
      requests: [{ resources: ['nodes'], operations: ['CREATE'] }],
      allows: `!has(object.spec.providerID) || object.spec.providerID != ${JSON.stringify(providerID)}`,
      message: 'This machine was taken out of the cluster. `slipway cluster clean-host` makes its host a spare.',
    },
    signal,
  );
}

/** Removes the fence of every host but these. */
export async function keepFences(kube: Kube, hosts: readonly string[], signal: AbortSignal): Promise<void> {
  const kept = new Set(hosts.map(nameFor));
  const { items } = await kube.list({ ...ADMISSION_POLICY, labelSelector: FENCE_LABEL }, undefined, signal);
  for (const { metadata } of items) if (!kept.has(metadata.name)) await lift(kube, metadata.name, signal);
}
