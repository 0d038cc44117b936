import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pollUntil } from '../../../shared/node/async/wait.ts';
import { Lock } from '../../../shared/node/storage/lock.ts';
import { makeScratch } from '../../../shared/node/storage/scratch.ts';
import { hostOf } from './capabilities.ts';
import { ClusterStore } from './store.ts';
import { type AssembledImage, writeAssembled } from '../components/install/oci-archive.ts';
import { locksFolder } from '../paths/folders.ts';
import type { StepContext } from '../runs/run.ts';

const LOCK_POLL_MS = 200;

/** Gives a local cluster's node the images that it lacks, and of those only the layers that it lacks. */
export async function loadImages(
  cluster: string,
  images: readonly AssembledImage[],
  { signal, waitingFor, note }: Pick<StepContext, 'signal' | 'waitingFor' | 'note'>,
): Promise<void> {
  const store = new ClusterStore(cluster);
  const record = await store.record();
  if (record.answers.workers === 0) return;
  const host = hostOf(store, record);

  waitingFor('the node to take the images');
  await using _turn = await takeTurn(cluster, signal);
  const held = await host.heldImages(signal);
  const stale = images.filter(({ name, manifest }) => held.images.get(name) !== manifest.digest);
  if (stale.length === 0) return;
  // In the cluster's folder: /tmp may be small, and what a crash leaves goes with the cluster.
  const scratch = await makeScratch(store.folder, 'images-');
  try {
    const archive = join(scratch, 'images.tar');
    await writeAssembled(archive, stale, held.blobs);
    for (const name of await host.loadImage(archive, signal)) note(`Loaded ${name}.`);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Two imports at once fight over the same upload names. */
function takeTurn(cluster: string, signal: AbortSignal): Promise<AsyncDisposable> {
  const lock = new Lock(locksFolder(), `${cluster}.images`);
  const taken = new Error('taken');
  const attempt = (): Promise<AsyncDisposable | undefined> =>
    lock
      .acquire('load images', () => taken)
      .catch((error: unknown) => (error === taken ? undefined : Promise.reject(error)));
  return pollUntil(attempt, signal, LOCK_POLL_MS);
}
