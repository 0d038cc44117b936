// The connection to a unit's agent that carries a task's input and output.
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { JUJUD, taskSocket } from '../../../shared/common/models/agent-image.ts';
import { applicationOf, OPERATOR_CONTAINER, operatorName, unitNumber } from '../../../shared/common/models/names.ts';
import { isPodLive, type Pod } from '../../../shared/node/kube/workloads.ts';
import type { CharmInfo } from '../../../shared/common/models/charm.ts';
import { CHARM_CONTAINER } from '../../../shared/node/juju/sidecar-pod.ts';
import { hasStatus } from '../../../shared/node/kube/client.ts';
import { POD } from '../../../shared/node/kube/objects.ts';
import { converseInPod, OlderAgent } from '../../../shared/node/juju/conversation.ts';
import type { Container } from '../../../shared/node/kube/pods/exec.ts';
import { watchKind } from '../../../shared/node/kube/watch.ts';
import type { Stdio } from '../../../shared/node/process/stdio.ts';
import { watchUntil } from '../../../shared/node/async/wait.ts';
import type { StepContext } from '../runs/run.ts';
import type { Model } from './open-model.ts';

export interface TaskAddress {
  model: Model;
  layout: CharmInfo['layout'];
  unit: string;
  id: string;
}

/** Why the agent cannot be connected to, and what would change that. */
export interface Obstacle {
  why: string;
  remedy: string;
}

/** `ended` resolves once the task has run and all its output is written. */
export type TaskConnection = { ended: Promise<unknown> } | Obstacle;

async function agentContainer({ model, layout, unit }: TaskAddress, context: StepContext): Promise<Container> {
  const { kube, name: namespace } = model;
  const application = applicationOf(unit);
  const [pod, container] =
    layout === 'sidecar'
      ? [`${application}-${unitNumber(unit)}`, CHARM_CONTAINER]
      : [`${operatorName(application)}-0`, OPERATOR_CONTAINER];
  const onProblem = (problem: string): void => context.waitingFor(`the API server: ${problem}`);
  const request = { ...POD, namespace, fieldSelector: `metadata.name=${pod}`, onProblem };
  await watchUntil<Pod[], true>(
    (listener, signal) => watchKind(kube, request, listener, signal),
    ([found]) => {
      const status = found && isPodLive(found) ? found.status : undefined;
      if (status?.containerStatuses?.some(({ name, state }) => name === container && state?.running)) return true;
      return void context.waitingFor(`the pod ${pod} to start`);
    },
    context.signal,
  );
  return { namespace, pod, container };
}

function obstacleOf(error: unknown, { model, unit }: TaskAddress): Obstacle {
  const why = messageOf(error).replace(/\.$/, '');
  if (error instanceof OlderAgent) {
    const upgrade = `slipway operator upgrade ${applicationOf(unit)} -m ${model.name}`;
    return { why, remedy: `\`${upgrade}\`, with the same cluster, replaces that agent and restarts the workload.` };
  }
  if (hasStatus(error, 403))
    return { why, remedy: `Ask the cluster's administrator for get and create on pods/exec in ${model.name}.` };
  return { why, remedy: error instanceof SlipwayError ? error.remedy : 'Try again.' };
}

/** Resolves once the agent expects the task, so call it before making the task's record. */
export async function connectTask(task: TaskAddress, stdio: Stdio, context: StepContext): Promise<TaskConnection> {
  const container = await agentContainer(task, context);
  const { promise: ready, resolve: onReady } = Promise.withResolvers<void>();
  const command = [JUJUD, 'connect', taskSocket(task.unit)];
  const conversation = { ...container, command, request: { task: task.id }, stdio, onReady };
  const ended = converseInPod(task.model.kube, conversation, context.signal);
  try {
    await Promise.race([ready, ended]);
    return { ended };
  } catch (error) {
    context.signal.throwIfAborted();
    return obstacleOf(error, task);
  }
}
