import type { Kubectl } from '../home.ts';

const KINDS =
  'namespaces,clusterroles,clusterrolebindings,mutatingwebhookconfigurations,configmaps,secrets,serviceaccounts,roles,rolebindings,services,deployments,replicasets,pods,persistentvolumeclaims';

/** Every object that has to do with a model, by kind and name, to compare before and after. */
export async function contentsOf(kubectl: Kubectl, model: string, { versions = false } = {}) {
  const { items } = await kubectl.json('get', KINDS, '-n', model);
  // The controller manager adds these two to a namespace in its own time.
  const isRelevant = ({ metadata: { name, namespace } }: any) =>
    namespace ? !['default', 'kube-root-ca.crt'].includes(name) : name.includes(model);
  return Object.fromEntries(
    items
      .filter(isRelevant)
      .map(({ status: _, metadata, ...rest }: any) => [
        `${rest.kind}/${metadata.name}`,
        { ...rest, metadata: versions ? metadata : { ...metadata, resourceVersion: undefined, generation: undefined } },
      ]),
  ) as Record<string, any>;
}

export function namespaceWith(name: string, labels: Record<string, string>) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}
