// What the user agreed to when a delete began, and what it has left in the cloud so far.
import { join } from 'node:path';
import * as z from 'zod/mini';
import {
  type ClusterContents,
  type DeletionReport,
  type Leftover,
  listed,
  VOLUME_CHOICES,
  type VolumeChoice,
  describeVolume,
} from '../../../../../shared/common/cluster-contents.ts';
import type { ErrorCode } from '../../../../../shared/common/error-codes.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import type { Cloud } from '../../../platforms/cloud/define.ts';
import { StoredFormat } from '../../../../../shared/node/storage/stored.ts';
import type { DiskPlaces } from '../../inventory.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';

const text = z.optional(z.string());
const Deletion = z.object({
  storage: z.optional(z.enum(VOLUME_CHOICES)),
  /** The volumes that the choice was made about. */
  covered: z.array(
    z.object({
      uid: z.string(),
      name: z.string(),
      claim: text,
      size: text,
      id: text,
      goesWith: text,
      isStatic: z.optional(z.boolean()),
      isOnHost: z.optional(z.boolean()),
    }),
  ),
  /** What would stay if the machines went now. The cluster cannot be asked once they have. */
  left: z.array(
    z.object({ kind: z.enum(['load-balancer', 'volume', 'snapshot']), name: z.string(), id: text, why: z.string() }),
  ),
  unchecked: text,
  hostFolder: text,
  /** The cluster has let go of all that it will, and the machines may go. */
  isReleased: z.boolean(),
});
export type Deletion = z.infer<typeof Deletion>;

const deletions = new StoredFormat(1, Deletion);
const fileOf = (store: ClusterStore): string => join(store.folder, 'deletion.json');

export async function unfinishedDeletion(store: ClusterStore, { phase }: ClusterRecord): Promise<Deletion | undefined> {
  return phase === 'deleting' ? deletions.read(fileOf(store)) : undefined;
}

export function saveDeletion(store: ClusterStore, deletion: Deletion): Promise<void> {
  return deletions.write(fileOf(store), deletion);
}

/** What a cluster's deletion does to disks, whatever Kubernetes was told. */
export type DiskRules = Pick<Cloud, 'sparesAttachedDisks'> & DiskPlaces;

export function storageRefusal(code: ErrorCode, lines: string[], remedy: string): InputError {
  const message = lines.join('\n');
  // With `problems`, it is also a refusal when a step throws it.
  return new InputError(code, message, { remedy, problems: [{ field: 'storage', message }] });
}

/** Why the volumes cannot be kept, if they cannot. */
export function keepRefusal(
  { volumes, unchecked }: ClusterContents,
  { holders, sparesAttachedDisks }: DiskRules,
): InputError | undefined {
  const lost = listed(
    'These volumes cannot outlive the cluster:',
    volumes.filter(({ goesWith }) => goesWith).map(describeVolume),
  );
  if (lost.length > 0)
    return storageRefusal(
      'cannot-keep',
      lost,
      'Copy their data elsewhere. Then delete them, or use --destroy-storage.',
    );
  if (!unchecked || (sparesAttachedDisks && holders.length === 0)) return undefined;
  return storageRefusal(
    'cannot-keep',
    [
      `${unchecked} So no disk can be kept from going with ${holders[0]?.title ?? 'the machine that it is attached to'}.`,
    ],
    'Try again when it answers. Or save the disks in the cloud’s console, and delete it without --keep-storage.',
  );
}

/** Refuses unless `storage` can be done to each volume, and may be. `covered` holds the uids that the user was shown. */
export function refuseUncovered(
  name: string,
  contents: ClusterContents,
  rules: DiskRules,
  storage: VolumeChoice | undefined,
  covered: readonly string[] | undefined,
): void {
  const { volumes } = contents;
  const cannotKeep = keepRefusal(contents, rules);
  if (storage === 'keep' && cannotKeep) throw cannotKeep;
  if (!storage && volumes.length > 0) {
    throw storageRefusal(
      'storage-choice-needed',
      listed(`The cluster "${name}" has these volumes:`, volumes.map(describeVolume)),
      cannotKeep
        ? `Not all can be kept. \`slipway cluster delete ${name} --destroy-storage\` destroys them.`
        : `Run \`slipway cluster delete ${name}\` with --keep-storage to keep them, or --destroy-storage to destroy them.`,
    );
  }
  const added = volumes.filter(({ uid }) => covered && !covered.includes(uid));
  if (storage !== 'destroy' || added.length === 0) return;
  throw storageRefusal(
    'volumes-changed',
    listed(`"${name}" has gained these volumes since you chose:`, added.map(describeVolume)),
    'Delete it again, and choose for them all.',
  );
}

/** What stays in the cloud if a cluster with these contents loses its machines. */
export function leftoversOf(contents: ClusterContents, storage: VolumeChoice | undefined): Leftover[] {
  const volumes = contents.volumes.flatMap(({ name, claim, id, goesWith, isStatic, isOnHost }): Leftover[] => {
    const unkept = isStatic ? 'the cluster did not make it' : 'its driver did not destroy it';
    return goesWith || (isOnHost && !isStatic && storage === 'destroy')
      ? []
      : [{ kind: 'volume', name: claim ?? name, id: id ?? name, why: storage === 'keep' ? 'kept' : unkept }];
  });
  const why = 'the cloud controller did not remove it';
  return [...contents.loadBalancers.map((one) => ({ ...one, why })), ...volumes, ...contents.staying];
}

export function reportOf({ storage, covered, left, unchecked, hostFolder }: Deletion): DeletionReport {
  const isLeft = new Set(left.map(({ id }) => id));
  const destroyed = covered.filter(({ id, name }) => storage === 'destroy' && !isLeft.has(id ?? name));
  return { destroyed, left, unchecked, hostFolder };
}
