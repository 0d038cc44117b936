import { pollUntil } from '../../../shared/node/async/wait.ts';
import { Lock } from '../../../shared/node/storage/lock.ts';
import { hasNodes, nodeImagesOf } from './capabilities.ts';
import { ClusterStore } from './store.ts';
import type { AssembledImage } from '../components/install/oci-archive.ts';
import { locksFolder } from '../paths/folders.ts';
import type { ImageContext } from '../platforms/node-images.ts';

const LOCK_POLL_MS = 200;

/** Gives the nodes of one of our clusters the images that they lack. */
export async function loadImages(
  cluster: string,
  images: readonly AssembledImage[],
  context: ImageContext,
): Promise<void> {
  const store = new ClusterStore(cluster);
  const record = await store.record();
  if (!hasNodes(record)) return;
  const nodes = await nodeImagesOf(store, record);
  await using _turn = await takeTurn(cluster, context);
  for (const name of await nodes.supply(images, context)) context.note(`Loaded ${name}.`);
}

/** Two imports at once fight over the same upload names. */
export function takeTurn(cluster: string, { signal, waitingFor }: ImageContext): Promise<AsyncDisposable> {
  waitingFor('the nodes to take the images');
  const lock = new Lock(locksFolder(), `${cluster}.images`);
  const taken = new Error('taken');
  const attempt = (): Promise<AsyncDisposable | undefined> =>
    lock
      .acquire('load images', () => taken)
      .catch((error: unknown) => (error === taken ? undefined : Promise.reject(error)));
  return pollUntil(attempt, signal, LOCK_POLL_MS);
}
