// The charm's own storage: a claim for each pod of a StatefulSet, or one that all pods of another kind share.
import { type Manifest, VOLUME_CLAIM } from '../../electron/kube/objects.ts';
import { labelKeys } from '../../shared/models/labels.ts';
import { DATA_DIR } from '../../shared/models/names.ts';
import type { PodBody, VolumeMount } from '../../shared/models/pods.ts';
import { quantityOf } from '../../shared/models/storage.ts';
import { type Blueprint, inModel, labelsOf } from './blueprint.ts';

export interface Storage {
  mounts: VolumeMount[];
  volumes: NonNullable<PodBody['volumes']>;
  claims: Manifest[];
  claimTemplates: object[];
}

export function storageOf({ conf, application }: Blueprint): Storage {
  const { storage, deployment } = application.charm.info;
  const result: Storage = { mounts: [], volumes: [], claims: [], claimTemplates: [] };
  for (const [name, { location, minimumSize }] of Object.entries(storage)) {
    const labels = { [labelKeys(conf.legacyLabels).storage]: name, ...labelsOf(conf) };
    const { size = minimumSize, storageClass } = application.storage[name] ?? {};
    const resources = { requests: { storage: quantityOf(size) } };
    const spec = { accessModes: ['ReadWriteOnce'], ...(storageClass && { storageClassName: storageClass }), resources };
    result.mounts.push({ name, mountPath: location ?? `${DATA_DIR}/storage/${name}/0` });
    if (deployment.type === 'stateful') {
      result.claimTemplates.push({ metadata: { name, labels }, spec });
    } else {
      const claimName = `${application.name}-${name}`;
      result.claims.push(inModel(conf, VOLUME_CLAIM, { name: claimName, labels }, { spec }));
      result.volumes.push({ name, persistentVolumeClaim: { claimName } });
    }
  }
  return result;
}
