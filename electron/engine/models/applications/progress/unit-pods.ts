// How the pods of a sidecar application are doing.
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { unitName } from '../../../../../shared/common/models/names.ts';
import { isPodLive, type Pod, whyUnplaced } from '../../../../../shared/node/kube/workloads.ts';
import { ordinalOf } from '../../../../../shared/node/juju/rollout.ts';
import { CHARM_CONTAINER } from '../../../../../shared/node/juju/sidecar-pod.ts';
import { agentProblem } from '../../../../../shared/node/juju/unit-pods.ts';
import type { Observed } from './observe.ts';

export function podOfUnit({ pods }: Observed, number: number): Pod | undefined {
  return pods.find((pod) => isPodLive(pod) && ordinalOf(pod) === number);
}

export function throwAgentProblem(application: string, pod: Pod): void {
  const problem = agentProblem(pod);
  if (!problem) return;
  throw new SlipwayError(
    'operator-failed',
    `${unitName(application, ordinalOf(pod))} cannot start: ${problem.message}`,
    {
      remedy:
        problem.crashed && problem.container === CHARM_CONTAINER
          ? '`slipway model logs` says more. A base image must have glibc, a shell and Python.'
          : "Check that the cluster can get the right image. `slipway model add` supplies a model's images again.",
    },
  );
}

export function throwWithoutStatefulSet(application: string, { statefulSet }: Observed): void {
  if (statefulSet) return;
  throw new SlipwayError('operator-failed', `"${application}" has lost its StatefulSet.`, {
    remedy: 'Run its deploy again, or remove it.',
  });
}

/** Completes "Waiting for …", for a unit whose agent has not reported from this pod. */
export function startingWait(unit: string, pod: Pod | undefined): string {
  const unplaced = whyUnplaced(pod);
  if (unplaced?.includes('unbound immediate')) return `the volumes of ${unit}`;
  return unplaced ? `a node for ${unit}: ${unplaced}` : `the pod of ${unit} to start`;
}
