// The duties that Cluster API's contract gives both of our kinds.
import { isDeepStrictEqual } from 'node:util';
import type { Kube } from '../../../shared/node/kube/client.ts';
import type { Cluster } from '../../../shared/node/kube/cluster-api.ts';
import {
  conditionOf,
  type KubeCondition,
  type KubeObject,
  type WithConditions,
} from '../../../shared/node/kube/objects.ts';
import type { HostStatus } from '../../../electron/engine/platforms/platform.ts';

const FINALIZER = 'local.cluster.x-k8s.io/cleanup';

export type Condition = Required<Pick<KubeCondition, 'type' | 'status' | 'reason' | 'message'>>;

export function condition(type: string, isTrue: boolean, reason: string, message = ''): Condition {
  return { type, status: isTrue ? 'True' : 'False', reason, message };
}

export function isPaused(object: KubeObject, cluster: Cluster | undefined): boolean {
  return cluster?.spec.paused === true || object.metadata.annotations?.['cluster.x-k8s.io/paused'] !== undefined;
}

export function pausedCondition(paused: boolean): Condition {
  return condition('Paused', paused, paused ? 'Paused' : 'NotPaused');
}

/** True, with `type` as its reason, once the machine's API server answers. */
export function machineCondition(type: string, { phase, failure }: HostStatus): Condition {
  if (failure) return condition(type, false, 'StartFailed', failure.message);
  if (phase === 'stopped') return condition(type, false, 'Stopped', 'The cluster is not running');
  // One message for the whole start: each new one would cost core a round of its own.
  if (phase === 'starting') return condition(type, false, 'Starting', 'Waiting for the cluster’s API server');
  return condition(type, true, type);
}

/** Returns the object as it now is. */
export async function setFinalizer<Held extends KubeObject>(kube: Kube, object: Held, wanted: boolean): Promise<Held> {
  const { finalizers = [], resourceVersion } = object.metadata;
  if (finalizers.includes(FINALIZER) === wanted) return object;
  const changed = wanted ? [...finalizers, FINALIZER] : finalizers.filter((name) => name !== FINALIZER);
  return kube.patch(object, { metadata: { finalizers: changed, resourceVersion } });
}

/** Sets conditions and other fields of the status, and leaves the rest. It writes nothing if nothing differs. */
export async function report(
  kube: Kube,
  object: WithConditions,
  conditions: readonly Condition[],
  fields: object = {},
): Promise<void> {
  const { name, namespace, generation, resourceVersion } = object.metadata;
  const changed = conditions.map((next): KubeCondition => {
    const old = conditionOf(object, next.type);
    const since = old?.status === next.status ? old.lastTransitionTime : new Date().toISOString().replace(/\.\d+/, '');
    return { ...next, lastTransitionTime: since, observedGeneration: generation };
  });
  const others = object.status?.conditions?.filter((old) => !conditions.some(({ type }) => type === old.type)) ?? [];
  const all = [...changed, ...others].toSorted((a, b) => a.type.localeCompare(b.type));
  const status = { ...object.status, ...fields, conditions: all };
  if (isDeepStrictEqual(status, object.status)) return;
  await kube.patch(object, { metadata: { resourceVersion }, status }, '/status');
  const summary = conditions.map(({ type, status: value, message }) => `${type}=${value}${message && ` (${message})`}`);
  console.log(`[INFO] ${object.kind} ${namespace}/${name}: ${summary.join(', ')}`);
}
