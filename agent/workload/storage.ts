// The charm's own storage: a claim for each pod of a StatefulSet, or one that all pods of another kind share.
import { type Manifest, VOLUME_CLAIM } from '../../shared/node/kube/objects.ts';
import type { PodBody, VolumeMount } from '../../shared/node/kube/workloads.ts';
import { type ClaimNamer, quantityOf, storageInstances } from '../../shared/common/models/storage.ts';
import { type Blueprint, inModel, labelsOf } from './blueprint.ts';

export interface Storage {
  mounts: VolumeMount[];
  volumes: NonNullable<PodBody['volumes']>;
  claims: Manifest[];
  claimTemplates: object[];
}

export function storageOf({ conf, application }: Blueprint, claimNameOf: ClaimNamer): Storage {
  const { storage, deployment } = application.charm.info;
  const result: Storage = { mounts: [], volumes: [], claims: [], claimTemplates: [] };
  for (const instance of storageInstances(application)) {
    const { name, volume, location } = instance;
    const claimName = claimNameOf(instance);
    const labels = { [conf.labels.keys.storage]: name, ...labelsOf(conf) };
    const { size = storage[name]?.minimumSize, storageClass } = application.storage[name] ?? {};
    const resources = { requests: { storage: quantityOf(size) } };
    const spec = { accessModes: ['ReadWriteOnce'], ...(storageClass && { storageClassName: storageClass }), resources };
    if (deployment.type === 'stateful') {
      result.mounts.push({ name: claimName, mountPath: location });
      result.claimTemplates.push({ metadata: { name: claimName, labels }, spec });
    } else {
      result.mounts.push({ name: volume, mountPath: location });
      result.claims.push(inModel(conf, VOLUME_CLAIM, { name: claimName, labels }, { spec }));
      result.volumes.push({ name: volume, persistentVolumeClaim: { claimName } });
    }
  }
  return result;
}
