// A claim that nothing can provision would keep the model operator Pending until the time limit.
import { InputError } from '../../../../shared/common/errors.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { type Claim, reference, VOLUME_CLAIM } from '../../../../shared/node/kube/objects.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';
import { type Volume, VOLUME } from '../../../../shared/node/kube/volumes.ts';
import { storageClasses } from '../applications/cluster-fit.ts';
import { CHARMS_CLAIM } from './deployment.ts';
import type { ModelSpec } from './spec.ts';

type Target = RequestFor<'add-model'>['ref']['target'];

/** Someone may have made a volume by hand, for which no StorageClass need exist. */
async function mayHaveFreeVolume(
  kube: Kube,
  { name, storageClass = '' }: ModelSpec,
  signal: AbortSignal,
): Promise<boolean> {
  const volumes = await unlessForbidden(kube.list<Volume>(VOLUME, undefined, signal));
  return (volumes?.items ?? []).some(
    ({ spec: { storageClassName = '', claimRef } = {} }) =>
      storageClassName === storageClass && (!claimRef || (claimRef.namespace === name && !claimRef.uid)),
  );
}

async function howToGetOne(target: Target): Promise<string> {
  const own = 'Install a CSI driver with a default StorageClass';
  if (!('cluster' in target)) return `${own}.`;
  const { storedAddons } = await import('../../clusters/addons/status.ts');
  const addon = (await storedAddons(target.cluster)).offered.find(({ name }) => name === 'storage');
  if (!addon) return `${own}.`;
  return `${own}, or run \`slipway addon add storage --cluster ${target.cluster}\` for ${addon.title}.`;
}

/** A user who may not list StorageClasses is let through. */
export async function checkCharmsVolume(
  kube: Kube,
  spec: ModelSpec,
  target: Target,
  signal: AbortSignal,
): Promise<void> {
  const { name, storageClass: chosen } = spec;
  const [claim, classes] = await Promise.all([
    kube.find<Claim>(reference(VOLUME_CLAIM, CHARMS_CLAIM, name), signal),
    storageClasses(kube, signal),
  ]);
  if (claim?.spec.volumeName || !classes) return;
  const { names, hasDefault } = classes;
  if ((chosen ? names.includes(chosen) : hasDefault) || (await mayHaveFreeVolume(kube, spec, signal))) return;
  const message = chosen
    ? `The cluster has no StorageClass "${chosen}".${suggestion(chosen, names)}`
    : 'A model keeps its charms on a volume, and the cluster has no default StorageClass.';
  const remedy =
    names.length > 0 ? `Give --storage-class with one of: ${names.join(', ')}.` : await howToGetOne(target);
  throw new InputError('invalid-storage', message, { remedy: `${remedy} Nothing was changed.` });
}
