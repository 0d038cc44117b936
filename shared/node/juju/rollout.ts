// How far a workload's pods have followed a change to its template.
import {
  isPodLive,
  isPodReady,
  type Pod,
  podProblem,
  type PodProblem,
  whyUnplaced,
  type Workload,
} from '../kube/workloads.ts';

export type Rollout =
  /** `held`: pods that the update strategy leaves as they are. */
  | { state: 'ready'; held: Pod[] }
  | { state: 'rolling'; message: string }
  | { state: 'failed'; pod: Pod; problem: PodProblem };

export function ordinalOf(pod: Pod): number {
  return Number(/-(\d+)$/.exec(pod.metadata.name)?.[1]);
}

/** Labels alone also match other people's pods. A Deployment's are owned through a ReplicaSet named after it. */
export function podsOf(workload: Workload, pods: readonly Pod[]): Pod[] {
  const { uid, name } = workload.metadata;
  return pods.filter(({ metadata: { ownerReferences = [], labels } }) =>
    ownerReferences.some((owner) =>
      workload.kind === 'Deployment' ? owner.name === `${name}-${labels?.['pod-template-hash']}` : owner.uid === uid,
    ),
  );
}

export function isHeld({ spec: { updateStrategy } }: Workload, pod: Pod): boolean {
  return updateStrategy?.type === 'OnDelete' || ordinalOf(pod) < (updateStrategy?.rollingUpdate?.partition ?? 0);
}

/** A StatefulSet that starts its pods in order never replaces one that is not ready, however wrong that pod is. */
export function podsBlockingRollout(workload: Workload, pods: readonly Pod[], isCurrent: (pod: Pod) => boolean): Pod[] {
  if (workload.kind !== 'StatefulSet' || !isObserved(workload)) return [];
  return pods.filter((pod) => isPodLive(pod) && !isPodReady(pod) && !isCurrent(pod) && !isHeld(workload, pod));
}

export function isObserved({ metadata, status }: Workload): boolean {
  return (status?.observedGeneration ?? 0) >= (metadata.generation ?? 0);
}

function whyWaiting(workload: Workload, pods: readonly Pod[]): string | undefined {
  const refused = workload.status?.conditions?.find(
    ({ type, status }) => type === 'ReplicaFailure' && status === 'True',
  );
  return refused?.message ?? pods.map(whyUnplaced).find(Boolean);
}

/** Ready when every wanted pod is current and ready, and no other is left. With none wanted, that is at once. */
export function rolloutOf(workload: Workload, pods: readonly Pod[], isCurrent: (pod: Pod) => boolean): Rollout {
  const live = pods.filter(isPodLive);
  for (const pod of live.filter(isCurrent)) {
    const problem = podProblem(pod);
    if (problem) return { state: 'failed', pod, problem };
  }
  const wanted =
    (workload.kind === 'DaemonSet' ? workload.status?.desiredNumberScheduled : workload.spec.replicas) ?? 0;
  const held = live.filter((pod) => !isCurrent(pod) && isHeld(workload, pod));
  const ready = live.filter((pod) => isPodReady(pod) && (isCurrent(pod) || held.includes(pod)));
  if (isObserved(workload) && ready.length === wanted && live.length === wanted) return { state: 'ready', held };
  const why = whyWaiting(workload, live);
  return { state: 'rolling', message: `${Math.min(ready.length, wanted)} of ${wanted} ready${why ? `: ${why}` : ''}` };
}
