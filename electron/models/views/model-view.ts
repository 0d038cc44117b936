// Turns the objects in a model's namespace into what the window and `model status` show.
import { messageOf } from '../../../shared/errors.ts';
import { hasLabels, isMadeBySlipway, labelKeys, operatorSelector } from '../../../shared/models/labels.ts';
import { applicationOf, MODEL_OPERATOR, unitNumber } from '../../../shared/models/names.ts';
import { isPodLive, type Pod, podProblem } from '../../../shared/models/pods.ts';
import { type ApplicationRecord, RECORD_LABEL } from '../../../shared/models/records.ts';
import type { ApplicationView, ModelView } from '../../../shared/models/views.ts';
import type { Selectors } from '../../kube/client.ts';
import {
  CONFIG_MAP,
  DEPLOYMENT,
  type Kind,
  type KubeObject,
  NAMESPACE,
  POD,
  SECRET,
  STATEFUL_SET,
} from '../../kube/objects.ts';
import { parseRecord, type Records, type RecordType } from '../../kube/records.ts';
import { agentImageOf, imagesOf, isRolledOut, type OperatorObject, summariseModel } from '../model/summary.ts';

/** What a view is made from. */
export function viewSources(namespace: string): (Kind & Selectors & { namespace: string })[] {
  return [
    { ...NAMESPACE, fieldSelector: `metadata.name=${namespace}` },
    { ...DEPLOYMENT, fieldSelector: `metadata.name=${MODEL_OPERATOR}` },
    STATEFUL_SET,
    POD,
    { ...SECRET, labelSelector: `${RECORD_LABEL}=application` },
    { ...CONFIG_MAP, labelSelector: `${RECORD_LABEL} in (application-status,unit-status)` },
  ].map((source) => ({ ...source, namespace }));
}

/** The application whose operator this StatefulSet or pod is. */
export function operatedBy(object: KubeObject): string | undefined {
  return [false, true].flatMap((legacy) => {
    const name = object.metadata.labels?.[labelKeys(legacy).operator];
    return name && hasLabels(object, operatorSelector(name, legacy)) ? [name] : [];
  })[0];
}

function wantedBy({
  charm,
  config,
  resources,
  files,
  storage,
  baseImage,
  origin,
  scale,
  trust,
  life,
  revision,
}: ApplicationRecord): ApplicationView['wanted'] {
  const images = Object.entries(resources).map(([name, { registrypath }]) => [name, registrypath] as const);
  return {
    charm: charm.info,
    config,
    resources: Object.fromEntries(images),
    files,
    storage,
    baseImage,
    origin,
    scale,
    trust,
    dying: life === 'dying',
    revision,
  };
}

function operatorView(operator: OperatorObject | undefined, pod: Pod | undefined): ApplicationView['operator'] {
  if (!operator) return { image: '', version: '', ready: false, problem: 'It has no StatefulSet.' };
  const problem = operator.spec.replicas === 0 ? 'It is scaled to zero.' : pod && podProblem(pod)?.message;
  return {
    image: agentImageOf(operator),
    version: imagesOf(operator).version,
    ready: isRolledOut(operator),
    ...(problem && { problem }),
  };
}

export function modelViewOf(server: string, objects: readonly KubeObject[]): ModelView {
  const byKind = Object.groupBy(objects, ({ kind }) => kind);
  const unreadable: string[] = [];
  function records<Type extends RecordType>(type: Type): Records[Type][] {
    return objects
      .filter((object) => hasLabels(object, { [RECORD_LABEL]: type }))
      .flatMap((object) => {
        try {
          return [parseRecord(type, object)];
        } catch (error) {
          unreadable.push(messageOf(error));
          return [];
        }
      });
  }
  const [wanted, statuses, units] = [records('application'), records('application-status'), records('unit-status')];
  const operators = (byKind.StatefulSet ?? []) as OperatorObject[];
  const pods = ((byKind.Pod ?? []) as Pod[]).filter(isPodLive);
  const names = new Set([
    ...operators.flatMap((operator) => operatedBy(operator) ?? []),
    ...wanted.map(({ name }) => name),
  ]);

  const applications = [...names].toSorted().map((name): ApplicationView => {
    const operator = operators.find((one) => operatedBy(one) === name);
    const record = wanted.find((one) => one.name === name);
    return {
      name,
      madeBy: !operator || isMadeBySlipway(operator) ? 'slipway' : 'juju',
      operator: operatorView(
        operator,
        pods.find((pod) => operatedBy(pod) === name),
      ),
      wanted: record && wantedBy(record),
      status: statuses.find((status) => status.name === name),
      units: units
        .filter((unit) => applicationOf(unit.name) === name)
        .toSorted((a, b) => unitNumber(a.name) - unitNumber(b.name)),
    };
  });
  const [deployment] = (byKind.Deployment ?? []) as OperatorObject[];
  const model = deployment && summariseModel(deployment, byKind.Namespace?.[0]);
  return { server, model, applications, ...(unreadable.length > 0 && { unreadable }) };
}
