// The kinds that a model or an application may own, and how an object of one is deleted.
import { InputError } from '../../../shared/common/errors.ts';
import type { Named } from '../../../shared/common/models/removal.ts';
import { hasStatus, type Kube } from '../../../shared/node/kube/client.ts';
import { DEFINITION, describeObject, INGRESS, type Kind, type KubeObject } from '../../../shared/node/kube/objects.ts';
import * as kinds from '../../../shared/node/kube/objects.ts';
import { pollUntil } from '../../../shared/node/async/wait.ts';

export const WITH_PODS: readonly Kind[] = [kinds.STATEFUL_SET, kinds.DEPLOYMENT, kinds.DAEMON_SET];

/** In the order of removal. The model's ConfigMap goes last, since it holds the UUID that a later run needs. */
export const IN_MODEL: readonly Kind[] = [
  kinds.SERVICE,
  INGRESS,
  kinds.VOLUME_CLAIM,
  kinds.LEASE,
  kinds.ROLE_BINDING,
  kinds.ROLE,
  kinds.SERVICE_ACCOUNT,
  kinds.SECRET,
  kinds.CONFIG_MAP,
];

/** The model's ClusterRole goes last, for the same reason. */
export const CLUSTER_WIDE: readonly Kind[] = [
  kinds.MUTATING_WEBHOOKS,
  { ...kinds.MUTATING_WEBHOOKS, kind: 'ValidatingWebhookConfiguration' },
  DEFINITION,
  kinds.CLUSTER_ROLE_BINDING,
  kinds.CLUSTER_ROLE,
];

/** Besides the kinds above, what charms commonly make through the API. */
export const CHARM_MADE: readonly Kind[] = [
  { apiVersion: 'batch/v1', kind: 'CronJob' },
  { apiVersion: 'batch/v1', kind: 'Job' },
  { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy' },
  { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget' },
  kinds.POD,
];

async function deleteIf(
  kube: Kube,
  object: KubeObject,
  resourceVersion: string | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const { uid } = object.metadata;
  const hasPods = WITH_PODS.some(({ kind }) => kind === object.kind) || kinds.groupOf(object) === 'batch';
  try {
    await kube.delete(object, signal, { uid, resourceVersion, propagation: hasPods ? 'Foreground' : 'Background' });
  } catch (error) {
    if (hasStatus(error, 409)) return false;
    throw error;
  }
  // Polled and not watched, so that undoing a change needs no right to list or watch its kind.
  await pollUntil(async () => (await kube.find(object, signal))?.metadata.uid !== uid, signal, 150);
  return true;
}

/** Deletes exactly this object, never a later one of its name, and waits until it and its pods have gone. */
export async function deleteAndWait(kube: Kube, object: KubeObject, signal: AbortSignal): Promise<void> {
  await deleteIf(kube, object, undefined, signal);
}

/** As `deleteAndWait`, unless it has changed since it was read. Tells whether it has gone. */
export function deleteUnchanged(kube: Kube, object: KubeObject, signal: AbortSignal): Promise<boolean> {
  return deleteIf(kube, object, object.metadata.resourceVersion, signal);
}

/** Tells whether the confirmation listed an object. */
export function namedAmong(named: readonly string[]): (object: KubeObject) => boolean {
  const uids = new Set(named);
  return ({ metadata }) => uids.has(metadata.uid ?? '');
}

export function namedObject(object: KubeObject): Named {
  return { uid: object.metadata.uid ?? '', label: describeObject(object) };
}

/** `what` starts a sentence: `"web" has been deployed again`. */
export function changedMeanwhile(what: string): InputError {
  return new InputError('changed-meanwhile', `${what} since you were asked, so it was not removed.`, {
    remedy: 'Look at what is there now. If that is to go too, start the removal afresh.',
  });
}
