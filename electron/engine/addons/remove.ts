import { SlipwayError } from '../../../shared/common/errors.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { type Claim, type KubeObject, VOLUME_CLAIM } from '../../../shared/node/kube/objects.ts';
import { PROVISIONED_BY, type Volume, VOLUME, volumeSummary } from '../../../shared/node/kube/volumes.ts';
import { deleteInventory, type Inventory, writeInventory } from './inventory.ts';
import { prune } from './prune.ts';

const MAX_NAMED = 10;
/** On a volume of one of Kubernetes' old built-in drivers: the CSI driver that now serves it. */
const MIGRATED_TO = 'pv.kubernetes.io/migrated-to';

/** Without its driver a volume can be neither mounted nor deleted. */
export async function refuseVolumes(
  kube: Kube,
  addon: string,
  objects: readonly KubeObject[],
  signal: AbortSignal,
): Promise<void> {
  const ofKind = (kind: string): KubeObject[] => objects.filter((object) => object.kind === kind);
  const classes = await Promise.all(
    ofKind('StorageClass').map((one) => kube.find<KubeObject & { provisioner: string }>(one, signal)),
  );
  const classNames = ofKind('StorageClass').map(({ metadata }) => metadata.name);
  const drivers = [
    ...classes.flatMap((one) => one?.provisioner ?? []),
    ...ofKind('CSIDriver').map(({ metadata }) => metadata.name),
  ];
  if (classNames.length + drivers.length === 0) return;
  // Claims first: one that is being provisioned is then seen either as a claim or as a volume.
  const waiting = (await kube.list<Claim>(VOLUME_CLAIM, undefined, signal)).items
    .filter(({ spec }) => !spec.volumeName && classNames.includes(spec.storageClassName ?? ''))
    .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  const made = (await kube.list<Volume>(VOLUME, undefined, signal)).items
    .filter(
      ({ metadata, spec }) =>
        classNames.includes(spec?.storageClassName ?? '') ||
        drivers.includes(
          spec?.csi?.driver ?? metadata.annotations?.[MIGRATED_TO] ?? metadata.annotations?.[PROVISIONED_BY] ?? '',
        ),
    )
    .map(volumeSummary);
  const volumes = [
    ...made.map(({ name, claim }) => (claim ? `${name} (claim ${claim})` : name)),
    ...waiting.filter((one) => !made.some(({ claim }) => claim === one)).map((one) => `one to come (claim ${one})`),
  ];
  if (volumes.length === 0) return;
  const more = volumes.length > MAX_NAMED ? `, and ${volumes.length - MAX_NAMED} more` : '';
  throw new SlipwayError(
    'volume-in-use',
    `The add-on ${addon} still has volumes: ${volumes.slice(0, MAX_NAMED).join(', ')}${more}.`,
    { remedy: 'Save their data and delete their claims, and any volume that is then left. Nothing was removed.' },
  );
}

/** Can be repeated, also after it was cut off. Returns the objects that stay, as they may hold data. */
export async function remove(
  kube: Kube,
  addon: string,
  inventory: Inventory,
  signal: AbortSignal,
): Promise<KubeObject[]> {
  await refuseVolumes(kube, addon, inventory.objects, signal);
  await writeInventory(kube, addon, { ...inventory, unfinished: 'removal' }, signal);
  const kept = await prune(kube, addon, inventory.objects, signal);
  await deleteInventory(kube, addon, signal);
  return kept;
}
