// An application's agent, Service and volumes, as its view shows them.
import { hasLabels, labelKeys, operatorSelector } from '../../../shared/models/labels.ts';
import { unitName } from '../../../shared/models/names.ts';
import type { Service, Claim } from '../../../shared/models/objects.ts';
import { isContainerRunning, isPodReady, type Pod, podProblem } from '../../../shared/models/pods.ts';
import { APPLICATION_LABEL } from '../../../shared/models/records.ts';
import { CHARM_CONTAINER, PLACEHOLDER_PORT } from '../../../shared/models/sidecar-pod.ts';
import { agentProblem } from '../../../shared/models/unit-pods.ts';
import type { ApplicationView, VolumeView } from '../../../shared/models/views.ts';
import { unitOfClaim } from '../applications/volumes.ts';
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

export function volumeViews(claims: readonly Claim[], application: string): VolumeView[] {
  return claims
    .flatMap((claim): VolumeView[] => {
      const { metadata, spec, status } = claim;
      const storage = metadata.labels?.[labelKeys(false).storage] ?? metadata.labels?.[labelKeys(true).storage];
      const isCache = [false, true].some((legacy) => hasLabels(claim, operatorSelector(application, legacy)));
      if (!storage || isCache || !hasLabels(claim, { [APPLICATION_LABEL]: application })) return [];
      const number = unitOfClaim(claim, application);
      const unit = number === undefined ? application : unitName(application, number);
      const size = status?.capacity?.storage ?? spec.resources?.requests?.storage ?? '';
      const bound = status?.phase === 'Bound';
      return [{ claim: metadata.name, storage, unit, size, storageClass: spec.storageClassName, bound }];
    })
    .sort((a, b) => `${a.unit} ${a.claim}`.localeCompare(`${b.unit} ${b.claim}`, 'en', { numeric: true }));
}
