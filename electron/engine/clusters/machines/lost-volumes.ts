// A volume whose machine has gone would stay bound, and its pods would wait for that node for ever.
import { ignoreStatus, type Kube } from '../../../../shared/node/kube/client.ts';
import type { Pod } from '../../../../shared/node/kube/core-types.ts';
import { type Claim, type KubeObject, POD, reference, VOLUME_CLAIM } from '../../../../shared/node/kube/objects.ts';
import { holds, PROVISIONED_BY, type Volume } from '../../../../shared/node/kube/volumes.ts';

/** The annotations by which Kubernetes records a claim's binding and its node. */
const BINDING_NOTE = /^(pv|volume(\.beta)?)\.kubernetes\.io\/(?!storage-class)/;

/** Its finalizers wait for a node and a disk that no longer exist. */
async function removeAtOnce(kube: Kube, object: KubeObject, signal: AbortSignal): Promise<void> {
  const { uid } = object.metadata;
  await kube.delete(object, signal, { uid });
  await kube.patch(object, { metadata: { uid, finalizers: null } }, '', signal).catch(ignoreStatus(404, 409, 422));
}

function unbound({ metadata, spec }: Claim): Claim {
  const { name, namespace, labels, ownerReferences } = metadata;
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([key]) => !BINDING_NOTE.test(key));
  return {
    ...VOLUME_CLAIM,
    metadata: { name, namespace, labels, ownerReferences, annotations: Object.fromEntries(annotations) },
    spec: { ...spec, volumeName: undefined },
  };
}

/** Deletes the volume. Its claim is made again, so that its pods get an empty volume on another node. */
export async function discardVolume(kube: Kube, volume: Volume, signal: AbortSignal): Promise<void> {
  const { name = '', namespace, uid } = volume.spec?.claimRef ?? {};
  // Otherwise its provisioner would go on trying to reach the node.
  await kube.patch(volume, { spec: { persistentVolumeReclaimPolicy: 'Retain' } }, '', signal);
  const claim = uid && (await kube.find<Claim>(reference(VOLUME_CLAIM, name, namespace), signal));
  if (claim && claim.metadata.uid === uid) {
    const { items: pods } = await kube.list<Pod>(POD, namespace, signal);
    await removeAtOnce(kube, claim, signal);
    const isWanted = volume.metadata.annotations?.[PROVISIONED_BY] && !claim.metadata.deletionTimestamp;
    if (isWanted) await kube.createIfAbsent(unbound(claim), signal);
    for (const pod of pods)
      if (pod.spec?.nodeName && holds(pod, volume))
        await kube.delete(pod, signal, { uid: pod.metadata.uid }).catch(ignoreStatus(409));
  }
  await removeAtOnce(kube, volume, signal);
}
