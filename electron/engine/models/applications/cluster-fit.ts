// Whether a cluster can run a charm, asked before anything is made.
import { InputError } from '../../../../shared/common/errors.ts';
import { checkAssumes } from '../charms/assumes.ts';
import { checkBase } from '../../../../shared/common/models/bases.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { storageInstances } from '../../../../shared/common/models/storage.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import { type Kind, type KubeObject, NODE } from '../../../../shared/node/kube/objects.ts';
import type { Model } from '../open-model.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';

const STORAGE_CLASS = { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' };

async function listIfAllowed({ kube }: Model, kind: Kind, signal: AbortSignal): Promise<KubeObject[] | undefined> {
  return (await unlessForbidden(kube.list(kind, undefined, signal)))?.items;
}

/** `undefined` if the user may not list them. */
export async function storageClasses(
  model: Model,
  signal: AbortSignal,
): Promise<{ names: string[]; hasDefault: boolean } | undefined> {
  const classes = (await listIfAllowed(model, STORAGE_CLASS, signal))?.map(({ metadata }) => metadata);
  return (
    classes && {
      names: classes.map(({ name }) => name),
      hasDefault: classes.some((one) => one.annotations?.['storageclass.kubernetes.io/is-default-class'] === 'true'),
    }
  );
}

/** A claim that no class serves would keep its pod pending for ever. */
export async function checkStorageFits(model: Model, record: ApplicationRecord, signal: AbortSignal): Promise<void> {
  const wanted = new Set(storageInstances(record).map(({ name }) => name));
  const classes = wanted.size > 0 && (await storageClasses(model, signal));
  if (!classes) return;
  for (const name of wanted) {
    const chosen = record.storage[name]?.storageClass;
    if (chosen ? classes.names.includes(chosen) : classes.hasDefault || record.charm.info.layout === 'podspec')
      continue;
    const message = chosen
      ? `The cluster has no StorageClass "${chosen}".${suggestion(chosen, classes.names)}`
      : `The charm needs the storage "${name}", and the cluster has no default StorageClass.`;
    throw new InputError('invalid-storage', message, {
      remedy:
        classes.names.length > 0
          ? `Give --storage ${name}=CLASS with one of: ${classes.names.join(', ')}.`
          : 'Add a StorageClass to the cluster.',
    });
  }
}

export async function checkCharmFits(
  model: Model,
  { charm: { info }, baseImage }: ApplicationRecord,
  signal: AbortSignal,
): Promise<void> {
  const [{ gitVersion }, nodes = []] = await Promise.all([
    model.kube.request<{ gitVersion: string }>('/version', { signal }),
    info.bases.length > 0 ? listIfAllowed(model, NODE, signal) : [],
  ]);
  checkAssumes(info, gitVersion);
  const architectures = nodes.flatMap(({ metadata }) => metadata.labels?.['kubernetes.io/arch'] ?? []);
  checkBase(info, { architectures, baseImage });
}
