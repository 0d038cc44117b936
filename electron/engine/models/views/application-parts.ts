// An application's agent and Service, as its view shows them.
import type { Service } from '../../../../shared/node/kube/objects.ts';
import { isContainerRunning, isPodReady, type Pod, podProblem } from '../../../../shared/node/kube/workloads.ts';
import { CHARM_CONTAINER, PLACEHOLDER_PORT } from '../../../../shared/node/juju/sidecar-pod.ts';
import { agentProblem } from '../../../../shared/node/juju/unit-pods.ts';
import type { ApplicationView } from '../../../../shared/common/models/views.ts';
import { agentImageOf, imagesOf, isRolledOut, type OperatorObject } from '../model-operator/summary.ts';

type AgentView = ApplicationView['operator'];

const MISSING: AgentView = { image: '', version: '', ready: false, problem: 'It has no StatefulSet.' };

function agentView(set: OperatorObject, ready: boolean, problem: string | undefined): AgentView {
  return { image: agentImageOf(set), version: imagesOf(set).version, ready, ...(problem && { problem }) };
}

export function operatorView(operator: OperatorObject | undefined, pod: Pod | undefined): AgentView {
  if (!operator) return MISSING;
  const problem = operator.spec.replicas === 0 ? 'It is scaled to zero.' : pod && podProblem(pod)?.message;
  return agentView(operator, isRolledOut(operator) && pod !== undefined && isPodReady(pod), problem);
}

/** Ready when every unit's agent runs, however its workload fares. */
export function unitAgentsView(set: OperatorObject | undefined, pods: readonly Pod[]): AgentView {
  if (!set) return MISSING;
  const running = pods.filter((pod) => isContainerRunning(pod, CHARM_CONTAINER));
  return agentView(set, running.length >= (set.spec.replicas ?? 0), pods.map(agentProblem).find(Boolean)?.message);
}

export function serviceView(service: Service | undefined): ApplicationView['service'] {
  if (!service?.spec.clusterIP) return undefined;
  const ports = (service.spec.ports ?? []).filter(({ name }) => name !== PLACEHOLDER_PORT.name);
  return {
    address: service.spec.clusterIP,
    ports: ports.map(({ port, protocol = 'TCP' }) => `${port}/${protocol.toLowerCase()}`),
  };
}
