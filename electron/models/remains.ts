import { isMadeBySlipway } from '../../shared/models/labels.ts';
import { checkName } from '../../shared/models/names.ts';
import type { ModelRef, Target } from '../../shared/models/views.ts';
import { CLUSTER_ROLE, type KubeObject, reference } from '../kube/objects.ts';
import { clusterRoleName } from './model-operator/rbac.ts';
import { ownUuidOf, surveyModel } from './model-operator/survey.ts';
import { noSuchModel, refuseJujuModel } from './open-model.ts';
import { type ConnectedTarget, connectTarget } from './target.ts';

/** A model, or what is left of one. */
export interface Remains extends ConnectedTarget {
  target: Target;
  name: string;
  uuid: string;
  hasNamespace: boolean;
  /** Absent unless the model made it, and so may take it along. */
  ownNamespace?: KubeObject;
}

export async function openRemains({ target, model: name }: ModelRef, signal?: AbortSignal): Promise<Remains> {
  checkName('model', name);
  const connected = await connectTarget(target, signal);
  const { kube, server } = connected;
  const { namespace, operator, uuid: found } = await surveyModel(kube, name, signal);
  if (operator && !isMadeBySlipway(operator)) refuseJujuModel({ name, madeBy: 'juju' });
  const uuid = found ?? ownUuidOf(await kube.find(reference(CLUSTER_ROLE, clusterRoleName(name)), signal));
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
