// What a delete would take, for the question that comes before it.
import {
  type ClusterContents,
  type DeletePreview,
  NO_CONTENTS,
  type VolumeChoice,
} from '../../../../../shared/common/cluster-contents.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import type { Kube } from '../../../../../shared/node/kube/client.ts';
import { findPlatform, platformNamed } from '../../../platforms/index.ts';
import { existing } from '../../plan.ts';
import { hostOf } from '../../capabilities.ts';
import { lookInto } from '../../inventory.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import { type DiskRules, keepRefusal, refuseUncovered, unfinishedDeletion } from './deletion.ts';

export interface StorageChoice {
  /** Needed for a cluster that has volumes and no host. */
  storage?: VolumeChoice;
  /** The uids of the volumes that the user was shown. By default, all that it has when the delete begins. */
  shown?: readonly string[];
}

export function refuseKeepingOnHost(name: string, storage: VolumeChoice | undefined): void {
  if (storage !== 'keep') return;
  throw new InputError('cannot-keep', `The volumes of "${name}" are folders in its node, and cannot outlive it.`, {
    remedy: `\`slipway cluster stop ${name}\` keeps them. Or copy their data elsewhere, and delete it without --keep-storage.`,
  });
}

/** A cluster that does not answer, or whose files are damaged, gives as many as its files tell. */
export async function hostContents(
  store: ClusterStore,
  record: ClusterRecord,
  signal: AbortSignal,
): Promise<ClusterContents> {
  const host = hostOf(store, record);
  const isUp = (await host.status().catch(() => undefined))?.phase === 'ready';
  const live = isUp ? await lookInto(store, { holders: [] }, signal) : undefined;
  const volumes = live && !live.unchecked ? live.volumes : await host.volumes().catch(() => []);
  return { ...NO_CONTENTS, volumes: volumes.map(({ uid, name, claim, size }) => ({ uid, name, claim, size })) };
}

export async function diskRules(
  { answers }: ClusterRecord,
  system: Kube | undefined,
  signal: AbortSignal,
): Promise<DiskRules> {
  const { billing, machines } = platformNamed(answers.platform);
  const fleet = await machines?.fleet?.();
  if (fleet) return { sparesAttachedDisks: true, holders: [], hostFolder: fleet.volumesFolder };
  const { sparesAttachedDisks, deletedWhole } = billing ?? {};
  return { sparesAttachedDisks, holders: (await deletedWhole?.(answers, system, signal)) ?? [] };
}

/** For a cluster with no host, whose volumes and load balancers are released through its own API server. */
export async function previewRelease(
  store: ClusterStore,
  record: ClusterRecord,
  signal: AbortSignal,
  choice?: StorageChoice,
): Promise<DeletePreview> {
  if (!record.submitted || record.phase === 'moved' || record.phase === 'moving')
    return { ...NO_CONTENTS, canKeep: true };
  const earlier = await unfinishedDeletion(store, record);
  const rules = await diskRules(record, undefined, signal);
  const { hostFolder } = rules;
  if (earlier?.isReleased) return { ...NO_CONTENTS, staying: earlier.left, canKeep: true, hostFolder };
  const contents = await lookInto(store, rules, signal);
  if (choice) refuseUncovered(store.name, contents, rules, choice.storage, choice.shown);
  return { ...contents, canKeep: !keepRefusal(contents, rules), hostFolder };
}

/** With `choice`, it refuses as the delete would. It changes nothing, and needs no secret. */
export async function previewDelete(name: string, signal: AbortSignal, choice?: StorageChoice): Promise<DeletePreview> {
  const store = await existing(name);
  const record = await store.record();
  if (!findPlatform(record.answers.platform)?.host) return previewRelease(store, record, signal, choice);
  refuseKeepingOnHost(name, choice?.storage);
  return { ...(await hostContents(store, record, signal)), canKeep: false };
}
