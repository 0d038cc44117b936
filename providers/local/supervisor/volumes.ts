// The default StorageClass's provisioner: each claim gets a folder in the node.
import { chmod, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../../shared/common/errors.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { certificateConnection } from '../../../shared/node/kube/connection.ts';
import type { Kind, KubeObject } from '../../../shared/node/kube/objects.ts';
import { Reconciler } from '../../../shared/node/kube/reconciler.ts';
import { PROVISIONED_BY, VOLUME, volumeSummary, STORAGE_CLASS } from '../../../shared/node/kube/volumes.ts';
import { watchKinds } from '../../../shared/node/kube/watch.ts';
import { LatestWriter } from '../../../shared/node/async/latest-writer.ts';
import {
  exchangeFiles,
  IN_NODE,
  type NodePlan,
  STORAGE_PROVISIONER,
  volumeLists,
} from '../../../electron/engine/platforms/local/supervisor-plan.ts';
import type { Reporter } from './reporter.ts';

const CLAIM: Kind = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };

/** The fields that we read of the three kinds. */
interface Stored extends KubeObject {
  reclaimPolicy?: string;
  spec?: {
    volumeName?: string;
    volumeMode?: string;
    storageClassName?: string;
    accessModes?: string[];
    resources?: { requests?: { storage?: string } };
    persistentVolumeReclaimPolicy?: string;
    dataSourceRef?: object;
    selector?: object;
  };
  status?: { phase?: string };
}

/** A folder cannot be a block device, a clone or a choice among labelled volumes; such a claim stays pending. */
function wantsFolder({ kind, metadata, spec }: Stored): boolean {
  const isOurs = metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] === STORAGE_PROVISIONER;
  const isPlain = spec?.volumeMode !== 'Block' && !spec?.dataSourceRef && !spec?.selector;
  return kind === CLAIM.kind && isOurs && isPlain && !spec?.volumeName && !metadata.deletionTimestamp;
}

function isReclaimable({ kind, metadata, spec, status }: Stored): boolean {
  const isOurs = kind === VOLUME.kind && metadata.annotations?.[PROVISIONED_BY] === STORAGE_PROVISIONER;
  return isOurs && status?.phase === 'Released' && spec?.persistentVolumeReclaimPolicy === 'Delete';
}

export function provisionVolumes(node: NodePlan, reporter: Reporter, signal: AbortSignal): void {
  const kube = new Kube(certificateConnection(node.provisioner));
  let objects: Stored[] = [];
  const named = (kind: Kind, name?: string): Stored | undefined =>
    objects.find((object) => object.kind === kind.kind && object.metadata.name === name);

  async function provision({ metadata, spec }: Stored): Promise<void> {
    const name = `pvc-${metadata.uid}`;
    if (named(VOLUME, name)) return;
    const path = join(IN_NODE.volumes, name);
    await mkdir(path, { recursive: true });
    await chmod(path, 0o777);
    const onNode = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: [node.name] }] };
    const volume = {
      ...VOLUME,
      metadata: { name, annotations: { [PROVISIONED_BY]: STORAGE_PROVISIONER } },
      spec: {
        capacity: { storage: spec?.resources?.requests?.storage },
        accessModes: spec?.accessModes,
        storageClassName: spec?.storageClassName,
        persistentVolumeReclaimPolicy: named(STORAGE_CLASS, spec?.storageClassName)?.reclaimPolicy ?? 'Delete',
        claimRef: { ...CLAIM, namespace: metadata.namespace, name: metadata.name, uid: metadata.uid },
        local: { path },
        nodeAffinity: { required: { nodeSelectorTerms: [onNode] } },
      },
    };
    await kube.createIfAbsent(volume, signal);
  }

  async function reconcile(uid: string): Promise<void> {
    const object = objects.find(({ metadata }) => metadata.uid === uid);
    if (object && wantsFolder(object)) await provision(object);
    if (object && isReclaimable(object)) {
      await rm(join(IN_NODE.volumes, object.metadata.name), { recursive: true, force: true });
      await kube.delete(object, signal);
    }
  }

  const warn = (error: unknown): void => reporter.say('warn', `Volumes: ${messageOf(error)}`);
  const reconciler = new Reconciler(reconcile, warn, signal);
  const list = new LatestWriter((volumes: Stored[]) =>
    volumeLists.write(exchangeFiles(IN_NODE.exchange).volumes, { volumes: volumes.map(volumeSummary) }).catch(warn),
  );
  const update = (latest: Stored[]): void => {
    objects = latest;
    void list.write(objects.filter(({ kind }) => kind === VOLUME.kind));
    for (const object of objects)
      if (wantsFolder(object) || isReclaimable(object)) reconciler.request(object.metadata.uid ?? '');
  };
  watchKinds(kube, [CLAIM, VOLUME, STORAGE_CLASS], update, signal);
}
