import { SlipwayError } from '../../../../shared/common/errors.ts';
import { selectorText } from '../../../../shared/node/juju/labels.ts';
import { MODEL_OPERATOR } from '../../../../shared/common/models/names.ts';
import { isPodLive, isPodReady, type Pod, podProblem, type Workload } from '../../../../shared/node/kube/workloads.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { conditionOf, DEPLOYMENT, EVENT, type KubeObject, POD } from '../../../../shared/node/kube/objects.ts';
import { watchKinds } from '../../../../shared/node/kube/watch.ts';
import { watchUntil } from '../../../../shared/node/async/wait.ts';
import type { StepContext } from '../../runs/run.ts';
import { CHARMS_CLAIM } from './deployment.ts';
import type { ModelSpec } from './spec.ts';
import { isRolledOut } from './summary.ts';

interface KubeEvent extends KubeObject {
  type?: string;
  reason?: string;
  message?: string;
  involvedObject: { name?: string; uid?: string };
}

function failed(why: string, remedy: string): SlipwayError {
  return new SlipwayError('operator-failed', `The model operator does not start: ${why}`, { remedy });
}

/** The message of the latest Event that explains why the pod or its volume is stuck. */
function latestWarning(events: readonly KubeEvent[], pod: Pod | undefined): string | undefined {
  const about = events.filter(
    ({ involvedObject }) => involvedObject.uid === pod?.metadata.uid || involvedObject.name === CHARMS_CLAIM,
  );
  const isScheduled = conditionOf(pod, 'PodScheduled')?.status === 'True';
  const warnings = about.filter(
    ({ type, reason }) => (type === 'Warning' || reason === 'FailedBinding') && reason !== 'Unhealthy',
  );
  const relevant = warnings.filter(
    ({ involvedObject, reason }) =>
      !isScheduled || (involvedObject.name !== CHARMS_CLAIM && reason !== 'FailedScheduling'),
  );
  return (relevant.findLast(({ involvedObject }) => involvedObject.name === CHARMS_CLAIM) ?? relevant.at(-1))?.message;
}

/** A pod that was stuck before a repair says nothing about the repair, and may back off for minutes yet. */
export async function replaceStuckPods(kube: Kube, spec: ModelSpec, signal: AbortSignal): Promise<void> {
  const labelSelector = selectorText(spec.labels.modelOperator);
  const { items } = await kube.list<Pod>({ ...POD, labelSelector }, spec.name, signal);
  await Promise.all(items.filter(podProblem).map((pod) => kube.delete(pod, signal)));
}

/** Waits until the model operator's pod is ready. Fails as soon as more waiting will not help. */
export async function awaitModelOperator(
  kube: Kube,
  spec: ModelSpec,
  applied: KubeObject,
  context: StepContext,
): Promise<void> {
  const common = {
    namespace: spec.name,
    onProblem: (problem: string) => context.waitingFor(`the API server (${problem})`),
  };
  const requests = [
    { ...common, ...DEPLOYMENT, fieldSelector: `metadata.name=${MODEL_OPERATOR}` },
    { ...common, ...POD, labelSelector: selectorText(spec.labels.modelOperator) },
    { ...common, ...EVENT },
  ];
  function isReady(objects: KubeObject[]): boolean {
    const byKind = Object.groupBy(objects, ({ kind }) => kind);
    const [operator] = (byKind.Deployment ?? []) as Workload[];
    if (!operator) throw failed('its Deployment was deleted.', 'Try again.');
    const pod = ((byKind.Pod ?? []) as Pod[]).find(isPodLive);
    const why = latestWarning((byKind.Event ?? []) as KubeEvent[], pod);
    context.waitingFor(`the model operator's pod${why ? ` (${why})` : ''}`);
    if ((operator.status?.observedGeneration ?? 0) < (applied.metadata.generation ?? 0)) return false;
    if (isRolledOut(operator) && pod && isPodReady(pod)) return true;

    const refusal = conditionOf(operator, 'ReplicaFailure');
    if (refusal?.status === 'True')
      throw failed(refusal.message ?? '', "Make room in the namespace's quota or policy, then try again.");
    const problem = pod && podProblem(pod);
    if (!problem) return false;
    throw failed(
      problem.message,
      problem.crashed
        ? 'Try again. If it happens again, report it.'
        : `Check that the cluster's nodes can pull from ${spec.images.repository}.`,
    );
  }
  await watchUntil<KubeObject[], boolean>(
    (listener, signal) => watchKinds(kube, requests, listener, signal),
    isReady,
    context.signal,
  );
}
