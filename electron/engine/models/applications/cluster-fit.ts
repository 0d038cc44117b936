// Whether a cluster can run a charm, asked before anything is made.
import { InputError } from '../../../../shared/common/errors.ts';
import { checkAssumes } from '../charms/assumes.ts';
import { checkBase } from '../../../../shared/common/models/bases.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import { storageInstances } from '../../../../shared/common/models/storage.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import type { Model } from '../open-model.ts';
import { nodeArchitectures } from '../images/ensure-images.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';
import { isDefaultClass, STORAGE_CLASS } from '../../../../shared/node/kube/volumes.ts';

/** `undefined` if the user may not list StorageClasses. */
export async function storageClasses(
  kube: Kube,
  signal: AbortSignal,
): Promise<{ names: string[]; hasDefault: boolean } | undefined> {
  const classes = (await unlessForbidden(kube.list(STORAGE_CLASS, undefined, signal)))?.items;
  return classes && { names: classes.map(({ metadata }) => metadata.name), hasDefault: classes.some(isDefaultClass) };
}

/** A claim with no StorageClass to provision it would keep its pod Pending for ever. */
export async function checkStorageFits(model: Model, record: ApplicationRecord, signal: AbortSignal): Promise<void> {
  const wanted = new Set(storageInstances(record).map(({ name }) => name));
  const classes = wanted.size > 0 && (await storageClasses(model.kube, signal));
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
  const [{ gitVersion }, architectures] = await Promise.all([
    model.kube.request<{ gitVersion: string }>('/version', { signal }),
    info.bases.length > 0 ? nodeArchitectures(model.kube, signal) : [],
  ]);
  checkAssumes(info, gitVersion);
  checkBase(info, { architectures, baseImage });
}
