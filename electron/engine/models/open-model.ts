import { InputError } from '../../../shared/common/errors.ts';
import { type LabelScheme, labelSchemeOf } from '../../../shared/node/juju/labels.ts';
import { checkName, MODEL_OPERATOR } from '../../../shared/common/models/names.ts';
import type { ModelRef, Target } from '../../../shared/common/models/views.ts';
import { DEPLOYMENT, NAMESPACE, reference } from '../../../shared/node/kube/objects.ts';
import type { Workload } from '../../../shared/node/kube/workloads.ts';
import { imagesOf, type ModelImages, summariseModel } from './model-operator/summary.ts';
import { type ConnectedTarget, connectTarget } from '../clusters/target.ts';

export interface Model extends ConnectedTarget {
  target: Target;
  /** Also its namespace. */
  name: string;
  uuid: string;
  madeBy: 'slipway' | 'juju';
  labels: LabelScheme;
  /** As the model operator runs them now. */
  images: ModelImages;
}

export function noSuchModel(name: string, server: string): InputError {
  return new InputError('no-such-model', `There is no model "${name}" on ${server}.`, {
    remedy: `With the same --cluster or --context, \`slipway model list\` shows the models, and \`slipway model add ${name}\` adds this one.`,
  });
}

export async function openModel({ target, model: name }: ModelRef, signal?: AbortSignal): Promise<Model> {
  checkName('model', name);
  const connected = await connectTarget(target, signal);
  const [namespace, operator] = await Promise.all([
    connected.kube.find(reference(NAMESPACE, name), signal),
    connected.kube.find<Workload>(reference(DEPLOYMENT, MODEL_OPERATOR, name), signal),
  ]);
  if (!operator) throw noSuchModel(name, connected.server);
  const { uuid, madeBy } = summariseModel(operator, namespace);
  return {
    ...connected,
    target,
    name,
    uuid,
    madeBy,
    labels: labelSchemeOf(name, namespace),
    images: imagesOf(operator),
  };
}

export function refuseJujuModel({ name, madeBy }: Pick<Model, 'name' | 'madeBy'>): void {
  if (madeBy === 'slipway') return;
  throw new InputError('juju-model', `A Juju controller manages the model "${name}".`, {
    remedy: 'Use Juju to change it. Slipway can only show it and retag its operators.',
  });
}
