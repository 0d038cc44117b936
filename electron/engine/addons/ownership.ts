// Whose an object is, when the cluster already has one of the name that an add-on wants.
import { FIELD_MANAGER, type Kube } from '../../../shared/node/kube/client.ts';
import { type KubeObject, NAMESPACE } from '../../../shared/node/kube/objects.ts';
import { ADDON_LABEL } from './inventory.ts';

interface FieldsEntry {
  manager?: string;
  operation?: string;
  subresource?: string;
  fieldsV1?: object;
}

/** The API server names a field manager after its program, and this one carries out ClusterResourceSets in a system. */
const RESOURCE_SETS = /^cluster-api(\.exe)?$/;

function writersOf({ metadata }: KubeObject): FieldsEntry[] {
  return (metadata as { managedFields?: FieldsEntry[] }).managedFields ?? [];
}

const isResourceSet = ({ manager = '' }: FieldsEntry): boolean => RESOURCE_SETS.test(manager);

export const isOf = (addon: string, { metadata }: KubeObject): boolean => metadata.labels?.[ADDON_LABEL] === addon;

/** A ClusterResourceSet of an earlier release made it, and it has not been adopted since. */
export function isInherited(object: KubeObject): boolean {
  return !object.metadata.labels?.[ADDON_LABEL] && writersOf(object).some(isResourceSet);
}

/** The API server records no writer of an object that is only a name, as most ServiceAccounts are. */
export function isOnlyName(object: KubeObject): boolean {
  return writersOf(object).length === 0 && !object.metadata.labels && !object.metadata.ownerReferences;
}

/** Who has given an inherited workload other images. An update would undo that. */
export function imagesChangedBy(workload: KubeObject): string | undefined {
  return writersOf(workload).find(
    (entry) => !isResourceSet(entry) && JSON.stringify(entry.fieldsV1 ?? {}).includes('"f:image"'),
  )?.manager;
}

/** Used as it is, and never changed: some of upstream's manifests repeat roles that Kubernetes itself keeps. */
export function isShared({ kind, metadata }: KubeObject): boolean {
  return kind === NAMESPACE.kind || metadata.labels?.['kubernetes.io/bootstrapping'] === 'rbac-defaults';
}

/** Completes "It belongs to …". */
export function ownerOf(object: KubeObject): string {
  const { labels = {}, annotations = {} } = object.metadata;
  const release = annotations['meta.helm.sh/release-name'];
  if (labels[ADDON_LABEL]) return `the add-on ${labels[ADDON_LABEL]}`;
  if (release) return `the Helm release ${release}`;
  return writersOf(object).find(({ subresource }) => !subresource)?.manager ?? 'someone else';
}

/** Makes the ClusterResourceSet's fields ours, so that an apply removes those that a new version drops. */
export async function adoptFields(kube: Kube, object: KubeObject, addon: string, signal: AbortSignal): Promise<void> {
  const managedFields = writersOf(object).map((entry) =>
    isResourceSet(entry) ? { ...entry, manager: FIELD_MANAGER, operation: 'Apply' } : entry,
  );
  await kube.patch(object, { metadata: { managedFields, labels: { [ADDON_LABEL]: addon } } }, '', signal);
}
