import { MODEL_OPERATOR, webhookName } from '../../../../shared/common/models/names.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  CONFIG_MAP,
  DEPLOYMENT,
  EVENT,
  POD,
  groupOf,
  type Kind,
  type KubeObject,
  NAMESPACE,
  reference,
  ROLE,
  ROLE_BINDING,
  SECRET,
  SERVICE,
  SERVICE_ACCOUNT,
  VOLUME_CLAIM,
  MUTATING_WEBHOOKS,
} from '../../../../shared/node/kube/objects.ts';
import {
  missingRights,
  requireRights,
  type Right,
  rightsInRules,
  rightsToEnsure,
  unlessForbidden,
} from '../../../../shared/node/kube/rights.ts';
import { clusterRules, execRules, MODEL_OPERATOR_RULES } from './rbac.ts';

const NAMESPACED = [CONFIG_MAP, SECRET, VOLUME_CLAIM, SERVICE_ACCOUNT, ROLE, ROLE_BINDING, SERVICE, DEPLOYMENT];

/** Kubernetes lets a user grant only the rights that they hold, unless they may escalate and bind. */
async function rightsToGrant(kube: Kube, resource: string, granted: Right[], signal: AbortSignal): Promise<Right[]> {
  const exemption = rightsInRules(
    [{ apiGroups: [groupOf(ROLE)], resources: [resource], verbs: ['escalate', 'bind'] }],
    granted[0]?.namespace,
  );
  return (await missingRights(kube, exemption, signal)).length === 0 ? [] : granted;
}

export async function requireRightsToAdd(kube: Kube, model: string, signal: AbortSignal): Promise<void> {
  const inModel = (kind: Kind): KubeObject => reference(kind, MODEL_OPERATOR, model);
  const inCluster = (kind: Kind): KubeObject => reference(kind, model);
  const namespace = await unlessForbidden(kube.find(inCluster(NAMESPACE), signal));
  const rights = [
    ...rightsToEnsure([inCluster(NAMESPACE)], namespace ? [] : ['get', 'create', 'patch', 'delete']),
    ...rightsToEnsure([...NAMESPACED.map(inModel), inCluster(CLUSTER_ROLE), inCluster(CLUSTER_ROLE_BINDING)]),
    ...rightsToEnsure([inCluster(MUTATING_WEBHOOKS)], ['get', 'delete']).map((right) => ({
      ...right,
      name: webhookName(model),
    })),
    ...rightsToEnsure([inModel(POD), inModel(DEPLOYMENT), inModel(EVENT)], ['list', 'watch']),
    ...rightsToEnsure([inModel(POD)], ['delete']),
    ...(await rightsToGrant(kube, 'clusterroles', rightsInRules(clusterRules(model)), signal)),
    ...(await rightsToGrant(
      kube,
      'roles',
      rightsInRules([...MODEL_OPERATOR_RULES, ...execRules(model)], model),
      signal,
    )),
  ];
  await requireRights(kube, rights, signal);
}
