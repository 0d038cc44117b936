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

const FINALIZER = 'local.cluster.x-k8s.io/cleanup';

export type Verdict = Required<Pick<KubeCondition, 'type' | 'status' | 'reason' | 'message'>>;

export function verdict(type: string, isTrue: boolean, reason: string, message = ''): Verdict {
  return { type, status: isTrue ? 'True' : 'False', reason, message };
}

export function isPaused(object: KubeObject, cluster: Cluster | undefined): boolean {
  return cluster?.spec.paused === true || object.metadata.annotations?.['cluster.x-k8s.io/paused'] !== undefined;
}

export function pausedVerdict(paused: boolean): Verdict {
  return verdict('Paused', paused, paused ? 'Paused' : 'NotPaused');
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
  verdicts: readonly Verdict[],
  fields: object = {},
): Promise<void> {
  const { name, namespace, generation, resourceVersion } = object.metadata;
  const changed = verdicts.map((next): KubeCondition => {
    const old = conditionOf(object, next.type);
    const since = old?.status === next.status ? old.lastTransitionTime : new Date().toISOString().replace(/\.\d+/, '');
    return { ...next, lastTransitionTime: since, observedGeneration: generation };
  });
  const others = object.status?.conditions?.filter((old) => !verdicts.some(({ type }) => type === old.type)) ?? [];
  const conditions = [...changed, ...others].toSorted((a, b) => a.type.localeCompare(b.type));
  const status = { ...object.status, ...fields, conditions };
  if (isDeepStrictEqual(status, object.status)) return;
  await kube.patch(object, { metadata: { resourceVersion }, status }, '/status');
  const summary = verdicts.map(({ type, status: value, message }) => `${type}=${value}${message && ` (${message})`}`);
  console.log(`[INFO] ${object.kind} ${namespace}/${name}: ${summary.join(', ')}`);
}
