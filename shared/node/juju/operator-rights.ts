// What an application operator needs beyond Juju's own Role, since it has no controller to act for it.
import type { PolicyRule } from '../kube/rights.ts';

export const MANAGE = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

/** For the extra Role in the model's namespace. */
export const OPERATOR_RULES: readonly PolicyRule[] = [
  { apiGroups: [''], resources: ['configmaps', 'secrets', 'services', 'serviceaccounts'], verbs: MANAGE },
  { apiGroups: [''], resources: ['pods'], verbs: ['get', 'list', 'watch', 'patch', 'delete'] },
  // An exec over a WebSocket starts as a GET.
  { apiGroups: [''], resources: ['pods/exec'], verbs: ['get', 'create'] },
  { apiGroups: [''], resources: ['persistentvolumeclaims'], verbs: MANAGE },
  { apiGroups: [''], resources: ['events'], verbs: ['get', 'list', 'watch'] },
  { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: MANAGE },
  { apiGroups: ['apps'], resources: ['statefulsets', 'deployments', 'daemonsets'], verbs: MANAGE },
  { apiGroups: ['networking.k8s.io'], resources: ['ingresses'], verbs: MANAGE },
  { apiGroups: ['rbac.authorization.k8s.io'], resources: ['roles', 'rolebindings'], verbs: MANAGE },
  // A pod spec's roles may hold rights in this namespace that the operator itself has no use for.
  { apiGroups: ['rbac.authorization.k8s.io'], resources: ['roles'], verbs: ['escalate', 'bind'] },
];

/** For the ClusterRole of a trusted application. A pod spec may grant any right and make any custom resource. */
export const TRUSTED_OPERATOR_RULES: readonly PolicyRule[] = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
