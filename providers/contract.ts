// The duties that Cluster API's contract gives every kind of our providers.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../shared/common/errors.ts';
import { hasStatus, type Kube } from '../shared/node/kube/client.ts';
import type { Cluster } from '../shared/node/kube/cluster-api.ts';
import { conditionOf, type KubeCondition, type KubeObject, type WithConditions } from '../shared/node/kube/objects.ts';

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

/** Returns the object as it now is. */
export async function setFinalizer<Held extends KubeObject>(
  kube: Kube,
  object: Held,
  finalizer: string,
  wanted: boolean,
): Promise<Held> {
  const { finalizers = [], resourceVersion } = object.metadata;
  if (finalizers.includes(finalizer) === wanted) return object;
  const changed = wanted ? [...finalizers, finalizer] : finalizers.filter((name) => name !== finalizer);
  return kube.patch(object, { metadata: { finalizers: changed, resourceVersion } });
}

/** Sets conditions and other fields of the status, removes an `undefined` one, and leaves the rest. It writes only a change. */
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
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(status)), object.status)) return;
  const removed = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [[name, null]] : []));
  await kube.patch(
    object,
    { metadata: { resourceVersion }, status: { ...status, ...Object.fromEntries(removed) } },
    '/status',
  );
  const summary = conditions.map(({ type, status: value, message }) => `${type}=${value}${message && ` (${message})`}`);
  console.log(`[INFO] ${object.kind} ${namespace}/${name}: ${summary.join(', ')}`);
}

/** As upstream's managers do, a provider answers before its caches are full. */
export async function serveHealth(address: string): Promise<void> {
  const { hostname, port } = new URL(`http://${address}`);
  await once(createServer((_request, response) => response.end('ok')).listen(Number(port), hostname), 'listening');
}

/** A conflict or a missing object only means that our copy was old; the watch brings the new one. */
export function logReconcileError(error: unknown, key: string): void {
  if (!hasStatus(error, 404, 409)) console.error(`[ERROR] ${key}: ${messageOf(error)}`);
}

export function logWatchProblem(message: string): void {
  console.error(`[WARN] ${message}`);
}
