// Reads the pods of sidecar applications.
import { type ContainerStatus, type Pod, podProblem, type PodProblem, type PodTemplate } from '../kube/workloads.ts';
import type { ApplicationRecord } from '../../common/models/records.ts';
import { CHARM_CONTAINER, CHARM_VERSION_ANNOTATION, charmVersionOf } from './sidecar-pod.ts';

export function isUnitTemplate({ metadata }: PodTemplate): boolean {
  return metadata?.annotations?.[CHARM_VERSION_ANNOTATION] !== undefined;
}

export function runsCharmOf(record: ApplicationRecord, { metadata }: PodTemplate): boolean {
  return metadata?.annotations?.[CHARM_VERSION_ANNOTATION] === charmVersionOf(record);
}

/** What keeps a unit's agent from running, whatever the state of its workload. */
export function agentProblem(pod: Pod): PodProblem | undefined {
  const isAgent = ({ name }: ContainerStatus): boolean => name === CHARM_CONTAINER;
  return podProblem({
    ...pod,
    status: { ...pod.status, containerStatuses: pod.status?.containerStatuses?.filter(isAgent) },
  });
}
