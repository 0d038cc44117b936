import { inAnyScheme, type LabelScheme, selectorText } from '../../shared/node/juju/labels.ts';
import { applicationOf, POD_INIT_CONTAINER, unitNameProblem } from '../../shared/common/models/names.ts';
import { isPodLive, type Pod } from '../../shared/node/kube/workloads.ts';
import type { Kube } from '../../shared/node/kube/client.ts';
import { POD } from '../../shared/node/kube/objects.ts';
import { watchKind } from '../../shared/node/kube/watch.ts';

export interface Workload {
  kube: Kube;
  namespace: string;
  application: string;
  labels: LabelScheme;
}

export interface UnitPod {
  unit: string;
  pod: Pod;
}

export interface ContainerStart extends UnitPod {
  container: string;
}

export interface StartListener {
  /** The live pods that belong to a unit, newest first. While a Deployment rolls, a unit has two. */
  onPods: (pods: UnitPod[]) => void;
  /** `juju-pod-init` or the first ordinary container runs, and did not before or has restarted since. */
  onStart: (start: ContainerStart) => void;
}

export function watchContainerStarts(workload: Workload, listener: StartListener, signal: AbortSignal): void {
  const { kube, namespace, application, labels } = workload;
  const labelSelector = selectorText(labels.workload(application));
  const noticeStarts = startDetector();
  const update = (all: Pod[]): void => {
    const pods = unitPods(all, application);
    listener.onPods(pods);
    noticeStarts(pods).forEach(listener.onStart);
  };
  watchKind<Pod>(kube, { ...POD, namespace, labelSelector }, update, signal);
}

export function unitPods(pods: readonly Pod[], application: string): UnitPod[] {
  const born = ({ pod }: UnitPod): string => pod.metadata.creationTimestamp ?? '';
  return pods
    .filter(isPodLive)
    .map((pod) => ({ pod, unit: inAnyScheme(pod.metadata.annotations, 'unit') ?? '' }))
    .filter(({ unit }) => !unitNameProblem(unit) && applicationOf(unit) === application)
    .sort((a, b) => (born(a) < born(b) ? 1 : -1));
}

/** Given successive lists of pods, returns the container starts that are new in each. */
export function startDetector(): (pods: readonly UnitPod[]) => ContainerStart[] {
  let known = new Set<string>();
  return (pods) => {
    const running = new Map<string, ContainerStart>();
    for (const { unit, pod } of pods) {
      for (const container of [POD_INIT_CONTAINER, workloadContainer(pod)]) {
        const run = currentRun(pod, container);
        if (run) running.set(`${unit} ${pod.metadata.uid} ${container} ${run}`, { unit, pod, container });
      }
    }
    const starts = [...running].filter(([key]) => !known.has(key)).map(([, start]) => start);
    known = new Set(running.keys());
    return starts;
  };
}

export function workloadContainer(pod: Pod): string {
  return pod.spec.containers[0]?.name ?? '';
}

/** Tells one run of a container from the next, and is undefined while it does not run. */
export function currentRun({ status }: Pod, container: string): string | undefined {
  const candidates = { Pending: status?.initContainerStatuses, Running: status?.containerStatuses };
  // When a running pod's sandbox is replaced, its init containers run again without its phase going back at once.
  const phase = status?.phase === 'Running' && container === POD_INIT_CONTAINER ? 'Pending' : status?.phase;
  if (phase !== 'Pending' && phase !== 'Running') return undefined;
  const found = candidates[phase]?.find(({ name }) => name === container);
  return found?.state?.running && `${found.restartCount} ${found.state.running.startedAt}`;
}
