// A pod's status is its kubelet's last report, and stays as it was when that kubelet stops reporting.
import type { Pod } from './workloads.ts';
import { conditionOf, isTrue, type KubeObject, NODE, type WithConditions } from './objects.ts';
import type { WatchRequest } from './watch.ts';

/** Someone with rights in one namespace sees no nodes. */
export const VISIBLE_NODES: WatchRequest = { ...NODE, optional: true };

/** The node controller takes a silent node's pods out of service, and leaves what the kubelet said of the containers. */
function isMarkedNotReady(pod: Pod): boolean {
  const ready = conditionOf(pod, 'Ready');
  return ready?.status === 'False' && ready.reason !== 'ReadinessGatesNotReady' && isTrue(pod, 'ContainersReady');
}

/** The pod in phase `Unknown`, with no container statuses. A pod that has ended keeps its phase. */
export function asUnknown(pod: Pod): Pod {
  const { phase, podIP } = pod.status ?? {};
  return phase === 'Succeeded' || phase === 'Failed' ? pod : { ...pod, status: { phase: 'Unknown', podIP } };
}

/** The pods among `objects`, with `asUnknown` applied to those whose node is not Ready. */
export function observedPods(objects: readonly KubeObject[]): Pod[] {
  const { Node: nodes = [], Pod: pods = [] } = Object.groupBy(objects, ({ kind }) => kind);
  const silent = new Set<unknown>(
    nodes.filter((node: WithConditions) => !isTrue(node, 'Ready')).map(({ metadata }) => metadata.name),
  );
  return (pods as Pod[]).map((pod) => (silent.has(pod.spec.nodeName) || isMarkedNotReady(pod) ? asUnknown(pod) : pod));
}
