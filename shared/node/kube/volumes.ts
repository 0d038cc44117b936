// PersistentVolumes, and where their data lies.
import type { V1PersistentVolumeSpec } from '@kubernetes/client-node';
import type { ClusterVolume } from '../../common/cluster-contents.ts';
import type { Pod } from './core-types.ts';
import type { Kind, KubeObject } from './objects.ts';

export const VOLUME: Kind = { apiVersion: 'v1', kind: 'PersistentVolume' };
export const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };
export const PROVISIONED_BY = 'pv.kubernetes.io/provisioned-by';
export const DEFAULT_CLASS = 'storageclass.kubernetes.io/is-default-class';

/** Kubernetes still honours the annotation's older name. */
export function isDefaultClass({ metadata: { annotations = {} } }: KubeObject): boolean {
  return [DEFAULT_CLASS, 'storageclass.beta.kubernetes.io/is-default-class'].some((key) => annotations[key] === 'true');
}

export interface Volume extends KubeObject {
  spec?: V1PersistentVolumeSpec;
}

/** The labels by which drivers tie a volume to one node, where a cloud's disk has a zone. */
const NODE_LABEL = /\/(hostname|node|nodename|nodeid)$/;
/** Drivers that spread a volume over the nodes' own disks. */
const REPLICATING_DRIVER = /longhorn|mayastor|linstor|portworx|^rook-ceph\./;

function nodeRequirements({ spec }: Volume): { key: string; values?: string[] }[] {
  const terms = spec?.nodeAffinity?.required?.nodeSelectorTerms ?? [];
  return terms
    .flatMap(({ matchExpressions = [], matchFields = [] }) => [...matchExpressions, ...matchFields])
    .filter(({ key, operator }) => operator === 'In' && (key === 'metadata.name' || NODE_LABEL.test(key)));
}

function isOnOneNode(volume: Volume): boolean {
  return Boolean(volume.spec?.local ?? volume.spec?.hostPath) || nodeRequirements(volume).length > 0;
}

export function isOnNodes(volume: Volume): boolean {
  return isOnOneNode(volume) || REPLICATING_DRIVER.test(volume.spec?.csi?.driver ?? '');
}

/** `isOnNodes` in CEL, for an API server to ask of a new volume. */
export const IS_ON_NODES = `has(object.spec.local) || has(object.spec.hostPath)
  || (has(object.spec.csi) && object.spec.csi.driver.matches(r'${REPLICATING_DRIVER.source}'))
  || object.spec.?nodeAffinity.?required.?nodeSelectorTerms.orValue([]).exists(term,
    (term.?matchExpressions.orValue([]) + term.?matchFields.orValue([])).exists(one,
      one.operator == 'In' && (one.key == 'metadata.name' || one.key.matches(r'${NODE_LABEL.source}'))))`;

/** Whether the volume's only copy may be on this node. A path that names no node may be on any. */
export function mayLieOn(volume: Volume, { metadata }: KubeObject): boolean {
  const requirements = nodeRequirements(volume);
  if (requirements.length === 0) return isOnOneNode(volume);
  return requirements.some(({ key, values }) => values?.includes(metadata.labels?.[key] ?? metadata.name));
}

/** For a volume that is a folder on a node. A path that names no node may be on any. */
export function folderOf(volume: Volume): { node: string | undefined; path: string } | undefined {
  const path = volume.spec?.local?.path ?? volume.spec?.hostPath?.path;
  return path === undefined ? undefined : { node: nodeRequirements(volume)[0]?.values?.[0], path };
}

export function diskIdOf({ spec = {} }: Volume): string | undefined {
  return (
    spec.csi?.volumeHandle ??
    spec.awsElasticBlockStore?.volumeID ??
    spec.azureDisk?.diskURI ??
    spec.azureFile?.shareName ??
    spec.gcePersistentDisk?.pdName ??
    spec.cinder?.volumeID ??
    spec.vsphereVolume?.volumePath ??
    (spec.nfs && `${spec.nfs.server}:${spec.nfs.path}`)
  );
}

export function volumeSummary({ metadata, spec }: Volume): ClusterVolume {
  const { claimRef, capacity } = spec ?? {};
  const claim = claimRef && `${claimRef.namespace}/${claimRef.name}`;
  return { uid: metadata.uid ?? '', name: metadata.name, claim, size: capacity?.storage };
}

/** Whether the pod uses the volume, through its claim. */
export function holds({ metadata, spec }: Pod, volume: Volume): boolean {
  const claim = volume.spec?.claimRef;
  const names = (spec?.volumes ?? []).map(({ name, ephemeral, persistentVolumeClaim }) =>
    ephemeral ? `${metadata.name}-${name}` : persistentVolumeClaim?.claimName,
  );
  return claim?.name !== undefined && metadata.namespace === claim.namespace && names.includes(claim.name);
}
