// The kinds that a model or an application may own, and how an object of one is deleted.
import { DEFINITION, INGRESS } from '../../shared/models/objects.ts';
import { hasStatus, type Kube } from '../kube/client.ts';
import type { Kind, KubeObject } from '../kube/objects.ts';
import * as kinds from '../kube/objects.ts';
import { pollUntil } from '../process/wait.ts';

export const WITH_PODS: readonly Kind[] = [kinds.STATEFUL_SET, kinds.DEPLOYMENT, kinds.DAEMON_SET];

/** In the order of removal. The model's ConfigMap goes last, since it tells a later run whose the rest was. */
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

/** Besides those, what charms commonly make through the API. */
export const CHARM_MADE: readonly Kind[] = [
  { apiVersion: 'batch/v1', kind: 'CronJob' },
  { apiVersion: 'batch/v1', kind: 'Job' },
  { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy' },
  { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget' },
  kinds.POD,
];

/** Deletes exactly this object, never a later one of its name, and waits until it and its pods have gone. */
export async function deleteAndWait(kube: Kube, object: KubeObject, signal: AbortSignal): Promise<void> {
  const { uid } = object.metadata;
  const propagation = WITH_PODS.some(({ kind }) => kind === object.kind) ? 'Foreground' : 'Background';
  await kube.delete(object, signal, { uid, propagation }).catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
  });
  // Asked and not watched, so that undoing a change needs no right to list or watch its kind.
  await pollUntil(async () => (await kube.find(object, signal))?.metadata.uid !== uid, signal, 150);
}
