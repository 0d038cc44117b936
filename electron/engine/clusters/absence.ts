// Whether one of our clusters has been stopped or deleted, which a broken connection to it would not tell.
import { SlipwayError } from '../../../shared/common/errors.ts';
import { findPlatform } from '../platforms/index.ts';
import { locksFolder } from '../paths/folders.ts';
import { observe } from '../../../shared/node/async/observe.ts';
import { ClusterStore } from './store.ts';

function deleted(name: string, how: string): SlipwayError {
  return new SlipwayError('cluster-deleted', `The cluster "${name}" ${how}.`, {
    remedy: '`slipway cluster list` shows the clusters that are left.',
  });
}

function stopped(name: string): SlipwayError {
  return new SlipwayError('cluster-stopped', `"${name}" is stopped.`, {
    remedy: `Start it with \`slipway cluster start ${name}\`.`,
  });
}

/** Reads only this machine. */
export async function absenceOf(name: string): Promise<SlipwayError | undefined> {
  const store = new ClusterStore(name);
  const purpose = (await store.lock.holder())?.purpose;
  const record = await store.record().catch(() => undefined);
  // A damaged record says nothing about the cluster.
  if (!record) return (await store.exists()) ? undefined : deleted(name, 'has been deleted');
  // A delete that was interrupted may have left the cluster running.
  if (record.phase === 'deleting' && purpose === 'delete') return deleted(name, 'is being deleted');
  const host = findPlatform(record.answers.platform)?.host?.(store.folder, name);
  if (!host || record.phase === 'creating' || purpose === 'start') return undefined;
  const status = await host.status().catch(() => undefined);
  if (purpose !== 'stop' && status?.phase !== 'stopped') return undefined;
  return record.phase === 'deleting' ? deleted(name, 'is being deleted') : stopped(name);
}

export function watchAbsence(name: string, listener: (absence: SlipwayError) => void, signal: AbortSignal): void {
  const folders = (): string[] => [locksFolder(), new ClusterStore(name).folder];
  observe({ folders, read: () => absenceOf(name) }, (absence) => absence && listener(absence), signal);
}
