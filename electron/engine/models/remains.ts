import { isMadeBySlipway } from '../../../shared/node/juju/labels.ts';
import { checkName } from '../../../shared/common/models/names.ts';
import { APPLICATION_LABEL } from '../../../shared/common/models/records.ts';
import type { ModelRef, Target } from '../../../shared/common/models/views.ts';
import type { Kube } from '../../../shared/node/kube/client.ts';
import { CLUSTER_ROLE, type KubeObject, reference } from '../../../shared/node/kube/objects.ts';
import { clusterRoleName } from './model-operator/rbac.ts';
import { ownUuidOf, surveyModel } from './model-operator/survey.ts';
import { noSuchModel, refuseJujuModel } from './open-model.ts';
import { type ConnectedTarget, connectTarget } from '../clusters/target.ts';

/** A model, or what is left of one. */
export interface Remains extends ConnectedTarget {
  target: Target;
  name: string;
  uuid: string;
  hasNamespace: boolean;
  /** Absent unless the model made its namespace, which a removal may then delete. */
  ownNamespace?: KubeObject;
}

/** The role that a pod spec of the model `a` calls `b-modeloperator` has the same name as that of the model `a-b`. */
async function uuidOfClusterRole(kube: Kube, name: string, signal?: AbortSignal): Promise<string | undefined> {
  const role = await kube.find(reference(CLUSTER_ROLE, clusterRoleName(name)), signal);
  return role?.metadata.labels?.[APPLICATION_LABEL] ? undefined : ownUuidOf(role);
}

export async function openRemains({ target, model: name }: ModelRef, signal?: AbortSignal): Promise<Remains> {
  checkName('model', name);
  const connected = await connectTarget(target, signal);
  const { kube, server } = connected;
  const { namespace, operator, uuid: found } = await surveyModel(kube, name, signal);
  if (operator && !isMadeBySlipway(operator)) refuseJujuModel({ name, madeBy: 'juju' });
  const uuid = found ?? (await uuidOfClusterRole(kube, name, signal));
  if (!uuid) throw noSuchModel(name, server);
  return {
    ...connected,
    target,
    name,
    uuid,
    hasNamespace: namespace !== undefined,
    ownNamespace: ownUuidOf(namespace) === uuid ? namespace : undefined,
  };
}
