// What a cluster already holds of a model, whole or in part.
import { SlipwayError } from '../../../../shared/common/errors.ts';
import {
  hasLabels,
  inAnyScheme,
  isMadeBySlipway,
  LABEL_SCHEMES,
  MODEL_UUID_LABEL,
} from '../../../../shared/node/juju/labels.ts';
import { agentConfKey, MODEL_OPERATOR } from '../../../../shared/common/models/names.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import {
  CONFIG_MAP,
  type DataObject,
  DEPLOYMENT,
  type KubeObject,
  NAMESPACE,
  reference,
  textIn,
  VOLUME_CLAIM,
} from '../../../../shared/node/kube/objects.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';
import type { Workload } from '../../../../shared/node/kube/workloads.ts';

export interface Survey {
  namespace?: KubeObject;
  /** The model exists when its operator's Deployment does. */
  operator?: Workload;
  /** Empty if its ConfigMap or key is missing. */
  agentConf: string;
  /** The model's UUID, if Slipway made any of these objects. */
  uuid?: string;
}

export function ownUuidOf(object: KubeObject | undefined): string | undefined {
  return object && isMadeBySlipway(object) ? object.metadata.labels?.[MODEL_UUID_LABEL] : undefined;
}

/** In a namespace that the model did not make, kept volumes are all that a removed model leaves. */
async function uuidOfKeptVolumes(kube: Kube, name: string, signal?: AbortSignal): Promise<string | undefined> {
  const claims = await unlessForbidden(kube.list({ ...VOLUME_CLAIM, labelSelector: MODEL_UUID_LABEL }, name, signal));
  return ownUuidOf(claims?.items[0]);
}

export async function surveyModel(kube: Kube, name: string, signal?: AbortSignal): Promise<Survey> {
  const [namespace, operator, config] = await Promise.all([
    kube.find(reference(NAMESPACE, name), signal),
    kube.find<Workload>(reference(DEPLOYMENT, MODEL_OPERATOR, name), signal),
    kube.find<DataObject>(reference(CONFIG_MAP, MODEL_OPERATOR, name), signal),
  ]);
  const uuid =
    ownUuidOf(namespace) ??
    ownUuidOf(operator) ??
    ownUuidOf(config) ??
    (namespace && !operator ? await uuidOfKeptVolumes(kube, name, signal) : undefined);
  return { namespace, operator, agentConf: textIn(config, agentConfKey(MODEL_OPERATOR)) ?? '', uuid };
}

/** A namespace that someone else made is used only if they labelled it for this model. */
export function refuseForeignNamespace(name: string, { namespace, uuid }: Survey): void {
  if (!namespace) return;
  if (namespace.metadata.deletionTimestamp) {
    throw new SlipwayError('terminating', `Namespace "${name}" is being deleted.`, {
      remedy: 'Wait until it has gone, then try again.',
    });
  }
  if (!uuid && inAnyScheme(namespace.metadata.annotations, 'modelUuid')) {
    throw new SlipwayError('not-ours', `Namespace "${name}" already exists and belongs to a Juju controller.`, {
      remedy: 'Choose another name.',
    });
  }
  if (LABEL_SCHEMES.some((labels) => hasLabels(namespace, labels.namespace(name)))) return;
  throw new SlipwayError('not-ours', `Namespace "${name}" already exists and is not this model's.`, {
    remedy: `Choose another name, or offer it to the model with \`kubectl label namespace ${name} model.juju.is/name=${name}\`.`,
  });
}
