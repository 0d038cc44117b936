// What a delete would take, for the question that comes before it.
import {
  type ClusterContents,
  type DeletePreview,
  NO_CONTENTS,
  type VolumeFate,
} from '../../../../../shared/common/cluster-contents.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import { existing } from '../../begin.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import { hostOf, isInCloud } from '../../summary.ts';

export function refuseKeepingLocal(name: string, storage: VolumeFate | undefined): void {
  if (storage !== 'keep') return;
  throw new InputError('cannot-keep', `The volumes of "${name}" are folders in its node, and cannot outlive it.`, {
    remedy: `\`slipway cluster stop ${name}\` keeps them. Or copy their data elsewhere, and delete it without --keep-storage.`,
  });
}

/** A cluster that does not answer, or whose files are damaged, gives as many as its files tell. */
export async function localContents(
  store: ClusterStore,
  record: ClusterRecord,
  signal: AbortSignal,
): Promise<ClusterContents> {
  const host = hostOf(store, record);
  const isUp = (await host.status().catch(() => undefined))?.phase === 'ready';
  const live = isUp ? await (await import('../../inventory.ts')).lookInto(store, [], signal) : undefined;
  const volumes = live && !live.unchecked ? live.volumes : await host.volumes().catch(() => []);
  return { ...NO_CONTENTS, volumes: volumes.map(({ uid, name, claim, size }) => ({ uid, name, claim, size })) };
}

/** With `choice`, it refuses as the delete would. It changes nothing, and needs no secret. */
export async function previewDelete(
  name: string,
  signal: AbortSignal,
  choice?: { storage: VolumeFate | undefined },
): Promise<DeletePreview> {
  const store = await existing(name);
  const record = await store.record();
  if (isInCloud(record)) return (await import('./index.ts')).previewInCloud(store, record, signal, choice);
  refuseKeepingLocal(name, choice?.storage);
  return { ...(await localContents(store, record, signal)), canKeep: false };
}
