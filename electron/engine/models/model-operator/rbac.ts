// Who the model operator and `model-exec` are, and what they may do.
import { MODEL_EXEC, MODEL_OPERATOR, webhookName } from '../../../../shared/common/models/names.ts';
import {
  binding,
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  groupOf,
  type Kind,
  type Manifest,
  MUTATING_WEBHOOKS,
  ROLE,
  ROLE_BINDING,
  SECRET,
  SERVICE_ACCOUNT,
} from '../../../../shared/node/kube/objects.ts';
import type { PolicyRule } from '../../../../shared/node/kube/rights.ts';
import { header, type ModelSpec } from './spec.ts';

export const clusterRoleName = (model: string): string => `${model}-${MODEL_OPERATOR}`;

export function clusterRules(model: string): PolicyRule[] {
  return [
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get', 'list'] },
    {
      apiGroups: [groupOf(MUTATING_WEBHOOKS)],
      resources: ['mutatingwebhookconfigurations'],
      resourceNames: [webhookName(model)],
      verbs: ['create', 'delete', 'get', 'list', 'update', 'patch', 'watch'],
    },
  ];
}

export const MODEL_OPERATOR_RULES: PolicyRule[] = [
  { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['get', 'list', 'watch'] },
];

export function execRules(model: string): PolicyRule[] {
  return [
    { apiGroups: [''], resources: ['namespaces'], resourceNames: [model], verbs: ['get', 'list'] },
    { apiGroups: [''], resources: ['pods'], verbs: ['get', 'list'] },
    // An exec over WebSocket begins with a GET.
    { apiGroups: [''], resources: ['pods/exec'], verbs: ['create', 'get'] },
  ];
}

function grant(
  spec: ModelSpec,
  [role, bindingKind]: [Kind, Kind],
  name: string,
  account: string,
  rules: PolicyRule[],
): Manifest[] {
  return [
    { ...header(spec, role, name), rules },
    {
      ...header(spec, bindingKind, name),
      ...binding({ kind: role.kind, name }, { name: account, namespace: spec.name }),
    },
  ];
}

export function operatorRbac(spec: ModelSpec): Manifest[] {
  return [
    { ...header(spec, SERVICE_ACCOUNT, MODEL_OPERATOR), automountServiceAccountToken: true },
    ...grant(
      spec,
      [CLUSTER_ROLE, CLUSTER_ROLE_BINDING],
      clusterRoleName(spec.name),
      MODEL_OPERATOR,
      clusterRules(spec.name),
    ),
    ...grant(spec, [ROLE, ROLE_BINDING], MODEL_OPERATOR, MODEL_OPERATOR, MODEL_OPERATOR_RULES),
  ];
}

export function execRbac(spec: ModelSpec): Manifest[] {
  const secret = header(spec, SECRET, MODEL_EXEC);
  const annotations = { 'kubernetes.io/service-account.name': MODEL_EXEC };
  return [
    {
      ...header(spec, SERVICE_ACCOUNT, MODEL_EXEC),
      automountServiceAccountToken: true,
      secrets: [{ name: MODEL_EXEC }],
    },
    ...grant(spec, [ROLE, ROLE_BINDING], MODEL_EXEC, MODEL_EXEC, execRules(spec.name)),
    // This Secret holds no token. Short-lived tokens are bound to it, so deleting it revokes them all.
    { ...secret, metadata: { ...secret.metadata, annotations }, type: 'Opaque' },
  ];
}
