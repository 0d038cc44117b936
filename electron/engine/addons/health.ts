// Whether an add-on works, from its live objects.
import {
  conditionOf,
  DAEMON_SET,
  groupOf,
  identityOf,
  type Kind,
  type KubeObject,
  POD,
} from '../../../shared/node/kube/objects.ts';
import {
  isPodLive,
  isPodReady,
  type Pod,
  podProblem,
  whyUnplaced,
  type Workload,
  WORKLOAD_KINDS,
} from '../../../shared/node/kube/workloads.ts';
import { isOf } from './ownership.ts';
import { placeOf } from './prune.ts';

export const API_SERVICE: Kind = { apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService' };

export function isWorkload(object: Kind): boolean {
  return groupOf(object) === 'apps' && Object.values(WORKLOAD_KINDS).some(({ kind }) => kind === object.kind);
}

type Counts = Record<string, number | undefined>;

/** As `kubectl rollout status` judges it. */
export function rolloutProblem({ kind, metadata, spec, status }: Workload): string | undefined {
  const counts = (status ?? {}) as Counts;
  if ((counts.observedGeneration ?? 0) < (metadata.generation ?? 0)) return 'has not been taken up yet';
  const [wanted = 1, ready = 0, updated = 0, all = 0] =
    kind === DAEMON_SET.kind
      ? [counts.desiredNumberScheduled ?? 0, counts.numberAvailable, counts.updatedNumberScheduled]
      : [spec.replicas, counts.availableReplicas, counts.updatedReplicas, counts.replicas];
  if (ready < wanted) return `has ${ready} of ${wanted} pods ready`;
  const isRolling = spec.updateStrategy?.type !== 'OnDelete' && (updated < wanted || all > updated);
  return isRolling ? 'is replacing its pods' : undefined;
}

function problemOf(live: KubeObject | undefined): string | undefined {
  if (!live) return 'is missing';
  if (isWorkload(live)) return rolloutProblem(live as Workload);
  const available = conditionOf(live, 'Available');
  return available?.status === 'True' ? undefined : `is not available${available ? ` (${available.reason})` : ''}`;
}

/** Why the add-on with these `objects` is not ready, given the cluster's workloads, APIServices and pods. */
export function whyNotReady(
  addon: string,
  objects: readonly KubeObject[],
  live: readonly KubeObject[],
): string | undefined {
  const byIdentity = new Map(live.map((object) => [identityOf(object), object]));
  const [problem] = objects
    .filter((object) => isWorkload(object) || object.kind === API_SERVICE.kind)
    .flatMap((object) => {
      const found = problemOf(byIdentity.get(identityOf(object)));
      return found ? [`${placeOf(object)} ${found}`] : [];
    });
  if (!problem) return undefined;
  const cause = (live.filter((object) => object.kind === POD.kind && isOf(addon, object)) as Pod[])
    .filter((pod) => isPodLive(pod) && !isPodReady(pod))
    .map((pod) => podProblem(pod)?.message ?? whyUnplaced(pod))
    .find(Boolean);
  return cause ? `${problem}: ${cause}` : problem;
}
