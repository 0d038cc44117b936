import { createInterface } from 'node:readline';
import { SlipwayError } from '../../common/errors.ts';
import { backoff, pause } from '../async/wait.ts';
import { hasStatus, type Kube, selectorQuery, type Selectors, unreachable } from './client.ts';
import { identityOf, type Kind, type KubeObject } from './objects.ts';

const RENEW_SECONDS = 30;
const BACKOFF = { firstMs: 50, longestMs: 2000 };

/** The `renewSeconds` of a watch that is to tell within ten seconds that the server hangs. */
export const ALERT_SECONDS = 6;

export interface WatchRequest extends Kind, Selectors {
  namespace?: string;
  /** The server ends each request after this long, so a request that stays silent for longer is known to be dead. */
  renewSeconds?: number;
  /** For a user who may not list this kind, the list is empty. */
  optional?: boolean;
  /** Called with why the watch is broken. The next call of the listener means that it works again. */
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
  const { renewSeconds = RENEW_SECONDS } = request;
  const silenceLimitMs = renewSeconds * 1500;
  let failures = 0;

  /** Returns the version to carry on from, unless the server no longer has the changes since `version`. */
  async function follow(objects: Map<string, Item>, version: string): Promise<string | undefined> {
    const path = await kube.collectionPath(request, request.namespace, signal);
    const query = `watch=true&allowWatchBookmarks=true&timeoutSeconds=${renewSeconds}&resourceVersion=${version}`;
    const response = await kube.open(`${path}?${query}&${selectorQuery(request).toString()}`, {
      signal,
      silenceLimitMs,
    });
    let reached = version;
    try {
      for await (const line of createInterface({ input: response })) {
        const { type, object } = JSON.parse(line) as WatchEvent<Item>;
        if (type === 'ERROR' || signal.aborted) return undefined;
        failures = 0;
        reached = object.metadata.resourceVersion ?? reached;
        if (type === 'BOOKMARK') continue;
        if (type === 'DELETED') objects.delete(identityOf(object));
        else objects.set(identityOf(object), object);
        listener([...objects.values()]);
      }
      return reached;
    } finally {
      response.on('error', () => undefined).destroy();
    }
  }

  async function listAndFollow(): Promise<void> {
    const list = await kube.list<Item>(request, request.namespace, signal, silenceLimitMs);
    const objects = new Map(list.items.map((item) => [identityOf(item), item]));
    if (!signal.aborted) listener([...objects.values()]);
    for (let version: string | undefined = list.metadata.resourceVersion; version !== undefined;) {
      const startedAt = performance.now();
      version = await follow(objects, version);
      // A request that ends long before its timeout was cut off.
      if (performance.now() - startedAt < renewSeconds * 500) return;
      failures = 0;
    }
  }

  void (async (): Promise<void> => {
    while (!signal.aborted) {
      try {
        await listAndFollow();
      } catch (error) {
        if (signal.aborted) return;
        if (request.optional && hasStatus(error, 403)) return listener([]);
        request.onProblem?.((error instanceof SlipwayError ? error : unreachable(kube.server, error)).message);
      }
      await pause(backoff(BACKOFF, ++failures), signal).catch(() => undefined);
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
