// Ties a workload's pods to their units, and says how they are doing.
import { ignoreStatus, type Kube } from '../../shared/node/kube/client.ts';
import { POD } from '../../shared/node/kube/objects.ts';
import { podInitOf } from '../../shared/node/juju/injection.ts';
import { unitName } from '../../shared/common/models/names.ts';
import type { Pod, PodTemplate, Workload } from '../../shared/node/kube/workloads.ts';
import type { ApplicationStatusRecord } from '../../shared/common/models/records.ts';
import { isObserved, podsBlockingRollout, podsOf, rolloutOf } from '../../shared/node/juju/rollout.ts';
import { type Blueprint, POD_SPEC_LABEL } from './blueprint.ts';
import { SPEC_HASH_ANNOTATION } from './objects.ts';
import { placeUnits, type UnitPod, unitPodsOf } from './unit-pods.ts';

export type WorkloadState = ApplicationStatusRecord['workload'];

/** When a Deployment shrinks, the pods with the lowest cost go first. */
const DELETION_COST = 'controller.kubernetes.io/pod-deletion-cost';

const editionOf = ({ metadata, spec }: PodTemplate): string =>
  `${metadata?.annotations?.[SPEC_HASH_ANNOTATION]} ${podInitOf(spec)?.image}`;

export async function reconcilePods(
  kube: Kube,
  { conf, application: { name, scale } }: Blueprint,
  workload: Workload,
  signal: AbortSignal,
): Promise<{ status: WorkloadState; unitPods: Map<string, UnitPod> }> {
  // Read afresh: a watch may not show the annotation just given, and the unit would be given twice.
  const { items } = await kube.list<Pod>(
    { ...POD, labelSelector: `${POD_SPEC_LABEL}=${name}` },
    conf.modelName,
    signal,
  );
  const pods = podsOf(workload, items);
  const isCurrent = (pod: Pod): boolean => editionOf(pod) === editionOf(workload.spec.template);
  const { assigned, misplaced, spare } = placeUnits(workload.kind, scale, pods, isCurrent);

  await Promise.all([
    ...[...assigned].map(async ([pod, unit]) => {
      const annotations = { [conf.labels.keys.unit]: unitName(name, unit), [DELETION_COST]: `${-unit}` };
      // A pod that has gone or been replaced is left for the watch to report.
      const patch = { metadata: { uid: pod.metadata.uid, annotations } };
      pod.metadata = ((await kube.patch(pod, patch).catch(ignoreStatus(404, 409, 422))) ?? pod).metadata;
    }),
    ...[...(isObserved(workload) ? misplaced : []), ...podsBlockingRollout(workload, pods, isCurrent)].map((pod) =>
      kube.delete(pod, signal, { uid: pod.metadata.uid }),
    ),
  ]);

  const unitPods = unitPodsOf(name, pods);
  const nodes = workload.status?.desiredNumberScheduled ?? 0;
  if (isObserved(workload) && nodes > scale && spare.length > 0) {
    const message = `A daemon charm runs on each of the ${nodes} nodes, and each pod needs a unit: scale it to ${nodes}.`;
    return { unitPods, status: { state: 'failed', message } };
  }
  const rollout = rolloutOf(workload, pods, isCurrent);
  if (rollout.state === 'failed') return { unitPods, status: { state: 'failed', message: rollout.problem.message } };
  if (rollout.state === 'rolling') return { unitPods, status: rollout };
  if (misplaced.length > 0)
    return { unitPods, status: { state: 'rolling', message: 'replacing the pods of removed units' } };
  const held = rollout.held.map(({ metadata }) => metadata.name).join(', ');
  return {
    unitPods,
    status: { state: 'ready', message: held && `the update strategy leaves ${held} on an older spec` },
  };
}
