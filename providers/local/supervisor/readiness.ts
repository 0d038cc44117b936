import { Resolver } from 'node:dns/promises';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { conditionOf, type KubeObject, NODE, type WithConditions } from '../../../shared/node/kube/objects.ts';
import { watchKind } from '../../../shared/node/kube/watch.ts';
import { pollUntil, watchUntil } from '../../../shared/node/async/wait.ts';

/** Warnings from before then are the usual noise of a start. */
const USUAL_DNS_WAIT_MS = 5000;

interface KubeEvent extends KubeObject {
  type?: string;
  message?: string;
  lastTimestamp?: string;
}

/** After a restart the Node still says Ready from last time, so only a report made since `began` counts. */
export async function awaitNodeReady(kube: Kube, name: string, began: Date, signal: AbortSignal): Promise<void> {
  const isReady = (node: WithConditions): boolean => {
    const ready = conditionOf(node, 'Ready');
    const isFresh = Date.parse(ready?.lastHeartbeatTime ?? '') >= Math.floor(began.getTime() / 1000) * 1000;
    return node.metadata.name === name && ready?.status === 'True' && isFresh;
  };
  await watchUntil<WithConditions[], boolean>(
    (listener, until) => watchKind(kube, NODE, listener, until),
    (nodes) => nodes.some(isReady),
    signal,
  );
}

/** One answer proves the runtime, the pod network, kube-proxy and DNS together. */
export async function awaitDns(
  kube: Kube,
  address: string,
  waitingFor: (what: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const what = 'cluster DNS to answer through its Service';
  waitingFor(what);
  const answered = new AbortController();
  const since = Date.now() + USUAL_DNS_WAIT_MS;
  // On a machine where no pod can start, this is where the user learns why.
  const explain = (events: KubeEvent[]): void => {
    const warning = events.findLast(
      ({ type, lastTimestamp = '' }) => type === 'Warning' && Date.parse(lastTimestamp) >= since,
    );
    if (warning) waitingFor(`${what} (${warning.message})`);
  };
  watchKind(kube, { apiVersion: 'v1', kind: 'Event', namespace: 'kube-system' }, explain, answered.signal);
  try {
    await pollUntil(() => lookUpApiServer(address), signal);
  } finally {
    answered.abort();
  }
}

function lookUpApiServer(dnsAddress: string): Promise<string[] | undefined> {
  // A new socket each time: the kernel would remember that the last one led nowhere.
  const resolver = new Resolver({ timeout: 150, tries: 1 });
  resolver.setServers([dnsAddress]);
  return resolver.resolve4('kubernetes.default.svc.cluster.local').catch(() => undefined);
}
