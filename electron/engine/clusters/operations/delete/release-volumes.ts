// Gets disks off their machines, and has their driver destroy those that are to go.
import type { Kube } from '../../../../../shared/node/kube/client.ts';
import type { Pod } from '../../../../../shared/node/kube/core-types.ts';
import { type Kind, type KubeObject, POD, reference, VOLUME_CLAIM } from '../../../../../shared/node/kube/objects.ts';
import { holds, type Volume } from '../../../../../shared/node/kube/volumes.ts';

const ATTACHMENT: Kind = { apiVersion: 'storage.k8s.io/v1', kind: 'VolumeAttachment' };

interface Attachment extends KubeObject {
  spec: { source: { persistentVolumeName?: string } };
}

/** Each call of `pass` takes the volumes a step further, from how they are then. */
export class VolumeRelease {
  readonly #kube: Kube;
  /** When the grace period of each pod that was asked to stop ends, by uid. */
  readonly #deadlines = new Map<string | undefined, number>();

  constructor(kube: Kube) {
    this.#kube = kube;
  }

  /** Returns those of `toKeep` that a pod or a machine still holds. */
  async pass(toKeep: readonly Volume[], toDestroy: readonly Volume[], signal: AbortSignal): Promise<Volume[]> {
    // First, since some claims go with their pods.
    for (const volume of toKeep) await this.#setPolicy(volume, 'Retain', signal);
    for (const volume of toDestroy) await this.#setPolicy(volume, 'Delete', signal);
    const volumes = [...toKeep, ...toDestroy];
    const pods: Pod[] = [];
    for (const namespace of new Set(volumes.flatMap(({ spec }) => spec?.claimRef?.namespace ?? [])))
      pods.push(...(await this.#kube.list<Pod>(POD, namespace, signal)).items);
    for (const pod of pods) if (volumes.some((volume) => holds(pod, volume))) await this.#stop(pod, signal);
    for (const volume of toDestroy) await this.#unclaim(volume, signal);
    const { items } = await this.#kube.list<Attachment>(ATTACHMENT, undefined, signal);
    const attached = new Set(items.map(({ spec }) => spec.source.persistentVolumeName));
    return toKeep.filter((volume) => attached.has(volume.metadata.name) || pods.some((pod) => holds(pod, volume)));
  }

  async #setPolicy(volume: Volume, policy: 'Retain' | 'Delete', signal: AbortSignal): Promise<void> {
    if (volume.spec?.persistentVolumeReclaimPolicy !== policy)
      await this.#change(volume, { persistentVolumeReclaimPolicy: policy }, signal);
  }

  async #change(volume: Volume, spec: object, signal: AbortSignal): Promise<void> {
    await this.#kube.patch(volume, { metadata: { uid: volume.metadata.uid }, spec }, '', signal);
  }

  async #stop(pod: Pod, signal: AbortSignal): Promise<void> {
    const { uid, name, namespace } = pod.metadata;
    const deadline = this.#deadlines.get(uid);
    if (deadline === undefined) {
      await this.#kube.delete(pod, signal, { uid });
      this.#deadlines.set(uid, performance.now() + (pod.spec?.terminationGracePeriodSeconds ?? 0) * 1000);
    } else if (performance.now() > deadline) {
      // A dead node never confirms that its pod has ended.
      const path = `${await this.#kube.collectionPath(POD, namespace, signal)}/${name}`;
      const body = { gracePeriodSeconds: 0, preconditions: { uid } };
      await this.#kube.request(path, { method: 'DELETE', body, signal });
    }
  }

  /** Kubernetes reclaims only a volume whose claim has gone, so an unclaimed one gets a reference to a missing claim. */
  async #unclaim(volume: Volume, signal: AbortSignal): Promise<void> {
    const { name = '', namespace, uid } = volume.spec?.claimRef ?? {};
    if (!uid) {
      const claimRef = { namespace: 'default', name: volume.metadata.name, uid: volume.metadata.uid };
      return this.#change(volume, { claimRef }, signal);
    }
    const claim = await this.#kube.find(reference(VOLUME_CLAIM, name, namespace), signal);
    if (claim?.metadata.uid === uid && !claim.metadata.deletionTimestamp)
      await this.#kube.delete(claim, signal, { uid });
  }
}
