// Which pod is which unit's. A StatefulSet's ordinal says so; other pods are given a unit, and keep it.
import { inAnyScheme } from '../../shared/node/juju/labels.ts';
import { unitName, unitNumber } from '../../shared/common/models/names.ts';
import { isPodLive, isPodReady, type Pod } from '../../shared/node/kube/workloads.ts';
import { ordinalOf } from '../../shared/node/juju/rollout.ts';

export interface UnitPod {
  name: string;
  address?: string;
  ready: boolean;
}

export interface Placement {
  /** The pods that get a unit now. */
  assigned: Map<Pod, number>;
  /** Pods of removed units that stand where a remaining unit's pod should be. */
  misplaced: Pod[];
  /** Pods for which there is no unit. */
  spare: Pod[];
}

function numberOf(pod: Pod): number | undefined {
  const unit = inAnyScheme(pod.metadata.annotations, 'unit');
  return unit === undefined ? undefined : unitNumber(unit);
}

const oldestFirst = (a: Pod, b: Pod): number =>
  (a.metadata.creationTimestamp ?? '').localeCompare(b.metadata.creationTimestamp ?? '');

/**
 * In a rolling update the new pod must be initialised before the old one goes, so for a while both have the unit.
 * The highest unit is doubled first, since its old pod is the one that Kubernetes deletes first.
 */
export function placeUnits(
  kind: string,
  scale: number,
  pods: readonly Pod[],
  isCurrent: (pod: Pod) => boolean,
): Placement {
  const live = pods.filter(isPodLive).sort(oldestFirst);
  const waiting = live.filter((pod) => numberOf(pod) === undefined);
  if (kind === 'StatefulSet')
    return { assigned: new Map(waiting.map((pod) => [pod, ordinalOf(pod)])), misplaced: [], spare: [] };

  const units = Array.from({ length: scale }, (_, unit) => unit);
  const held = new Set(live.map(numberOf));
  const heldByCurrent = new Set(live.filter(isCurrent).map(numberOf));
  const bare = units.filter((unit) => !held.has(unit));
  const outdated = units.filter((unit) => held.has(unit) && !heldByCurrent.has(unit));
  const assigned = new Map<Pod, number>();
  for (const pod of [...waiting.filter(isCurrent), ...waiting.filter((one) => !isCurrent(one))]) {
    const unit = bare.shift() ?? (isCurrent(pod) ? outdated.pop() : undefined);
    if (unit !== undefined) assigned.set(pod, unit);
  }
  const seen = new Set<number>();
  const surplus = live.filter((pod) => {
    const unit = numberOf(pod);
    return unit !== undefined && (unit >= scale || (isCurrent(pod) && (seen.has(unit) || !seen.add(unit))));
  });
  return {
    assigned,
    misplaced: surplus.slice(0, bare.length),
    spare: [...waiting.filter((pod) => !assigned.has(pod)), ...surplus.slice(bare.length)],
  };
}

/** Of a unit's two pods, the newer counts once it is ready. */
export function unitPodsOf(application: string, pods: readonly Pod[]): Map<string, UnitPod> {
  const result = new Map<string, UnitPod>();
  for (const pod of pods.filter(isPodLive).sort(oldestFirst)) {
    const number = numberOf(pod);
    if (number === undefined) continue;
    const unit = unitName(application, number);
    const ready = isPodReady(pod);
    if (ready || !result.get(unit)?.ready)
      result.set(unit, { name: pod.metadata.name, address: pod.status?.podIP, ready });
  }
  return result;
}
