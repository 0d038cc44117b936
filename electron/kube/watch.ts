import { createInterface } from 'node:readline';
import { messageOf } from '../../shared/errors.ts';
import { pause } from '../process/wait.ts';
import type { Kube } from './client.ts';
import { identityOf, type Kind, type KubeObject } from './objects.ts';

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 2000;

export interface WatchRequest extends Kind {
  namespace?: string;
  /** Hears why the watch is broken. The next call of the listener means that it works again. */
  onProblem?: (message: string) => void;
}

interface WatchEvent<Item> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: Item;
}

/**
 * Calls `listener` with every object of a kind, now and after each change, until `signal` aborts.
 * After any break (silence, a disconnect, 410 Gone) it lists again, so no deletion is missed.
 */
export function watchKind<Item extends KubeObject>(
  kube: Kube,
  request: WatchRequest,
  listener: (objects: Item[]) => void,
  signal: AbortSignal,
): void {
  let retryMs = FIRST_RETRY_MS;

  async function listAndFollow(): Promise<void> {
    const list = await kube.list<Item>(request, request.namespace, signal);
    const objects = new Map(list.items.map((item) => [identityOf(item), item]));
    listener([...objects.values()]);

    const path = await kube.collectionPath(request, request.namespace, signal);
    const query = `watch=true&allowWatchBookmarks=true&timeoutSeconds=60&resourceVersion=${list.metadata.resourceVersion}`;
    const response = await kube.open(`${path}?${query}`, { signal });
    retryMs = FIRST_RETRY_MS;
    try {
      for await (const line of createInterface({ input: response })) {
        const { type, object } = JSON.parse(line) as WatchEvent<Item>;
        if (type === 'ERROR' || signal.aborted) return;
        if (type === 'BOOKMARK') continue;
        if (type === 'DELETED') objects.delete(identityOf(object));
        else objects.set(identityOf(object), object);
        listener([...objects.values()]);
      }
    } finally {
      response.on('error', () => undefined).destroy();
    }
  }

  void (async (): Promise<void> => {
    while (!signal.aborted) {
      await listAndFollow().catch((error: unknown) => signal.aborted || request.onProblem?.(messageOf(error)));
      await pause(retryMs, signal).catch(() => undefined);
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    }
  })();
}

/** Several kinds as one list. The listener is first called once all of them have been listed. */
export function watchKinds<Item extends KubeObject>(
  kube: Kube,
  requests: readonly WatchRequest[],
  listener: (objects: Item[]) => void,
  signal: AbortSignal,
): void {
  const lists = new Map<WatchRequest, Item[]>();
  for (const request of requests) {
    const update = (objects: Item[]): void => {
      lists.set(request, objects);
      if (lists.size === requests.length) listener([...lists.values()].flat());
    };
    watchKind(kube, request, update, signal);
  }
}
