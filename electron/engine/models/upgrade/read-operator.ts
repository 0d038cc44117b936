// Finds an application's operator and workload, whoever made them and under either set of names.
import { InputError } from '../../../../shared/common/errors.ts';
import { firstJujuContainer, isBaseImage, isJujuImage } from '../../../../shared/node/juju/image-rules.ts';
import { podInitOf } from '../../../../shared/node/juju/injection.ts';
import {
  hasLabels,
  inAnyScheme,
  isMadeBySlipway,
  ownerLabels,
  selectorText,
} from '../../../../shared/node/juju/labels.ts';
import {
  agentConfKey,
  OPERATOR_CONTAINER,
  OPERATOR_INFO_FILE,
  operatorName,
  workloadName,
} from '../../../../shared/common/models/names.ts';
import {
  isPodReady,
  type Pod,
  type PodBody,
  podProblem,
  type Workload,
} from '../../../../shared/node/kube/workloads.ts';
import { APPLICATION_LABEL } from '../../../../shared/common/models/records.ts';
import { podsOf } from '../../../../shared/node/juju/rollout.ts';
import { isUnitTemplate } from '../../../../shared/node/juju/unit-pods.ts';
import {
  CONFIG_MAP,
  DAEMON_SET,
  type DataObject,
  DEPLOYMENT,
  POD,
  reference,
  ROLE,
  ROLE_BINDING,
  SECRET,
  SERVICE,
  SERVICE_ACCOUNT,
  STATEFUL_SET,
  textIn,
} from '../../../../shared/node/kube/objects.ts';
import type { Model } from '../open-model.ts';
import { unlessForbidden } from '../../../../shared/node/kube/rights.ts';

export interface FoundOperator {
  statefulSet: Workload;
  legacyNames: boolean;
}

export interface OperatorReadBack extends FoundOperator {
  madeBy: 'slipway' | 'juju';
  /** From the operator's pod when there is one, since that is what runs. */
  image: string;
  version?: string;
  pod?: { uid?: string; dying: boolean; ready: boolean; phase?: string; problem?: string };
  agentConf?: string;
  operatorInfo?: string;
}

export async function findOperator(
  model: Model,
  application: string,
  signal?: AbortSignal,
): Promise<FoundOperator | undefined> {
  for (const legacyNames of [true, false]) {
    const wanted = reference(STATEFUL_SET, operatorName(application, legacyNames), model.name);
    const statefulSet = await model.kube.find<Workload>(wanted, signal);
    // The StatefulSet may belong to another application, whose own name ends in -operator.
    const owner = statefulSet?.metadata.labels?.[APPLICATION_LABEL] ?? application;
    if (statefulSet && owner === application) return { statefulSet, legacyNames };
  }
  return undefined;
}

/** The StatefulSet of a sidecar application of ours, whose every pod has an agent. */
export async function findUnitSet(
  model: Model,
  application: string,
  signal?: AbortSignal,
): Promise<Workload | undefined> {
  const found = await model.kube.find<Workload>(reference(STATEFUL_SET, application, model.name), signal);
  return found && hasLabels(found, ownerLabels(model.uuid)) && isUnitTemplate(found.spec.template) ? found : undefined;
}

/** Ignores someone else's object that only has the application's name. */
export async function findWorkload(
  model: Model,
  application: string,
  operator: FoundOperator,
  signal?: AbortSignal,
): Promise<Workload | undefined> {
  const belongs = (found: Workload): boolean =>
    isMadeBySlipway(operator.statefulSet)
      ? hasLabels(found, { ...ownerLabels(model.uuid), [APPLICATION_LABEL]: application })
      : !isMadeBySlipway(found) &&
        (podInitOf(found.spec.template.spec) !== undefined ||
          hasLabels(found, { ...model.labels.workload(application), ...model.labels.managed }));
  for (const kind of [STATEFUL_SET, DEPLOYMENT, DAEMON_SET]) {
    const wanted = reference(kind, workloadName(application, operator.legacyNames), model.name);
    const found = await model.kube.find<Workload>(wanted, signal);
    if (found && belongs(found)) return found;
  }
  return undefined;
}

export async function listPods({ kube, name }: Model, owner: Workload, signal?: AbortSignal): Promise<Pod[]> {
  const labelSelector = selectorText(owner.spec.selector.matchLabels ?? {});
  return podsOf(owner, (await kube.list<Pod>({ ...POD, labelSelector }, name, signal)).items);
}

/** `name` is the operator's, for the error. */
export function operatorImageOf(name: string, pod: PodBody, ours = false): string {
  const own = pod.containers.find((container) => container.name === OPERATOR_CONTAINER)?.image ?? '';
  if (isJujuImage(own)) return own;
  // Slipway's operators may run on a base image that the user named.
  const image = (ours || isBaseImage(own)) && firstJujuContainer(pod.initContainers)?.image;
  if (image) return image;
  throw new InputError('unknown-image', `"${name}" runs "${own}", which is not an operator's image.`, {
    remedy: 'An operator runs jujud-operator:VERSION, or charm-base:BASE with jujud-operator as its init container.',
  });
}

/** Slipway keeps an operator's keys in a Secret, and Juju in a ConfigMap. They are left out if reading is forbidden. */
export async function readOperator(
  model: Model,
  application: string,
  signal?: AbortSignal,
): Promise<OperatorReadBack | undefined> {
  const found = await findOperator(model, application, signal);
  if (!found) return undefined;
  const { metadata, spec } = found.statefulSet;
  const ours = isMadeBySlipway(found.statefulSet);
  const [[pod], config] = await Promise.all([
    listPods(model, found.statefulSet, signal),
    unlessForbidden(
      model.kube.find<DataObject>(reference(ours ? SECRET : CONFIG_MAP, `${metadata.name}-config`, model.name), signal),
    ),
  ]);
  const running = pod ?? spec.template;
  return {
    ...found,
    madeBy: ours ? 'slipway' : 'juju',
    image: operatorImageOf(metadata.name, running.spec, ours),
    version: inAnyScheme(running.metadata?.annotations, 'version'),
    pod: pod && {
      uid: pod.metadata.uid,
      dying: pod.metadata.deletionTimestamp !== undefined,
      ready: isPodReady(pod),
      phase: pod.status?.phase,
      problem: podProblem(pod)?.message,
    },
    agentConf: textIn(config, agentConfKey(application)),
    operatorInfo: textIn(config, OPERATOR_INFO_FILE),
  };
}

/** What is left of an operator that has lost its StatefulSet counts as one that is terminating. */
export async function operatorExists(
  model: Model,
  application: string,
  signal?: AbortSignal,
): Promise<{ exists: boolean; terminating: boolean }> {
  const found = await findOperator(model, application, signal);
  if (found) return { exists: true, terminating: found.statefulSet.metadata.deletionTimestamp !== undefined };
  const labelSelector = selectorText(model.labels.operator(application));
  const lists = await Promise.all(
    [SERVICE_ACCOUNT, ROLE, ROLE_BINDING, CONFIG_MAP, SERVICE, SECRET, DEPLOYMENT, POD].map((kind) =>
      model.kube.list({ ...kind, labelSelector }, model.name, signal),
    ),
  );
  const leftOver = lists.some(({ items }) => items.length > 0);
  return { exists: leftOver, terminating: leftOver };
}
