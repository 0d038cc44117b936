import { Resolver } from 'node:dns/promises';
import type { Kube } from '../../../kube/client.ts';
import { conditionOf, NODE, type WithConditions } from '../../../kube/objects.ts';
import { watchKind } from '../../../kube/watch.ts';
import { pollUntil, watchUntil } from '../../../process/wait.ts';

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
export async function awaitDns(address: string, signal: AbortSignal): Promise<void> {
  await pollUntil(() => {
    // A new socket each time: the kernel would remember that the last one led nowhere.
    const resolver = new Resolver({ timeout: 150, tries: 1 });
    resolver.setServers([address]);
    return resolver.resolve4('kubernetes.default.svc.cluster.local').catch(() => undefined);
  }, signal);
}
