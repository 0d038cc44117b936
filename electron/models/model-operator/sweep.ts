import { type Labels, selectorText } from '../../../shared/models/labels.ts';
import { hasStatus, type Kube } from '../../kube/client.ts';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  CONFIG_MAP,
  DAEMON_SET,
  DEPLOYMENT,
  type Kind,
  type KubeObject,
  LEASE,
  MUTATING_WEBHOOKS,
  ROLE,
  ROLE_BINDING,
  SECRET,
  SERVICE,
  SERVICE_ACCOUNT,
  STATEFUL_SET,
  VOLUME_CLAIM,
} from '../../kube/objects.ts';
import { deleteAndWait } from '../removal.ts';

/** In the order of removal: what runs goes before the rights that it needs to stop. */
export const NAMESPACED_KINDS: Kind[] = [
  STATEFUL_SET,
  DEPLOYMENT,
  DAEMON_SET,
  SERVICE,
  { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' },
  VOLUME_CLAIM,
  LEASE,
  ROLE_BINDING,
  ROLE,
  SERVICE_ACCOUNT,
  SECRET,
  CONFIG_MAP,
];

/** The model's ClusterRole goes last, since it tells a later run whose the rest was. */
export const CLUSTER_KINDS: Kind[] = [
  MUTATING_WEBHOOKS,
  { ...MUTATING_WEBHOOKS, kind: 'ValidatingWebhookConfiguration' },
  { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
  CLUSTER_ROLE_BINDING,
  CLUSTER_ROLE,
];

/** Deletes every object of a kind that matches any of `selectors`. Tells whether the user may list that kind. */
export async function sweep(
  kube: Kube,
  kind: Kind,
  namespace: string | undefined,
  selectors: readonly (Labels | string)[],
  signal: AbortSignal,
): Promise<boolean> {
  for (const selector of selectors) {
    const labelSelector = typeof selector === 'string' ? selector : selectorText(selector);
    let found: KubeObject[];
    try {
      found = (await kube.list({ ...kind, labelSelector }, namespace, signal)).items;
    } catch (error) {
      if (hasStatus(error, 403)) return false;
      throw error;
    }
    await Promise.all(found.map((object) => deleteAndWait(kube, object, signal)));
  }
  return true;
}
