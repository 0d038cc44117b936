// Turns the objects in a model's namespace into what the window and `model status` show.
import { messageOf } from '../../../shared/errors.ts';
import { hasLabels, isMadeBySlipway, labelKeys, operatorSelector } from '../../../shared/models/labels.ts';
import { applicationOf, MODEL_OPERATOR, unitNumber } from '../../../shared/models/names.ts';
import type { Claim, Service } from '../../../shared/models/objects.ts';
import { isPodLive, type Pod, podProblem } from '../../../shared/models/pods.ts';
import {
  APPLICATION_LABEL,
  type ApplicationRecord,
  type ApplicationStatusRecord,
  RECORD_LABEL,
  type UnitStatusRecord,
} from '../../../shared/models/records.ts';
import { relationViews } from '../../../shared/models/relations.ts';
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
  SERVICE,
  STATEFUL_SET,
  VOLUME_CLAIM,
} from '../../kube/objects.ts';
import { parseRecord, type Records, type RecordType } from '../../kube/records.ts';
import { parseRelations, RELATION_OBJECTS } from '../../kube/relations.ts';
import { type OperatorObject, summariseModel } from '../model-operator/summary.ts';
import { operatorView, serviceView, unitAgentsView, volumeViews } from './application-parts.ts';

type ByKind = Partial<Record<string, KubeObject[]>>;

interface Stored {
  wanted: ApplicationRecord[];
  statuses: ApplicationStatusRecord[];
  units: UnitStatusRecord[];
}

/** What a view is made from. */
export function viewSources(namespace: string): (Kind & Selectors & { namespace: string })[] {
  return [
    { ...NAMESPACE, fieldSelector: `metadata.name=${namespace}` },
    { ...DEPLOYMENT, fieldSelector: `metadata.name=${MODEL_OPERATOR}` },
    STATEFUL_SET,
    POD,
    { ...SERVICE, labelSelector: APPLICATION_LABEL },
    { ...VOLUME_CLAIM, labelSelector: APPLICATION_LABEL },
    RELATION_OBJECTS,
    { ...SECRET, labelSelector: `${RECORD_LABEL}=application` },
    { ...CONFIG_MAP, labelSelector: `${RECORD_LABEL} in (application-status,unit-status)` },
  ].map((source) => ({ ...source, namespace }));
}

/** The application whose operator this StatefulSet or pod is. */
function operatedBy(object: KubeObject): string | undefined {
  return [false, true].flatMap((legacy) => {
    const name = object.metadata.labels?.[labelKeys(legacy).operator];
    return name && hasLabels(object, operatorSelector(name, legacy)) ? [name] : [];
  })[0];
}

function wantedBy(record: ApplicationRecord): ApplicationView['wanted'] {
  const { charm, config, resources, files, storage, baseImage, origin, scale, trust, life, revision } = record;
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

/** A sidecar application's agents know nothing of images that cannot be pulled, and with no units nobody reports. */
function sidecarStatus(
  status: ApplicationStatusRecord | undefined,
  units: readonly UnitStatusRecord[],
  pods: readonly Pod[],
): ApplicationStatusRecord | undefined {
  if (!status || units.length === 0) return undefined;
  const problem = pods.map(podProblem).find(Boolean);
  return problem ? { ...status, workload: { state: 'failed', message: problem.message } } : status;
}

function applicationView(name: string, byKind: ByKind, stored: Stored): ApplicationView {
  const sets = (byKind.StatefulSet ?? []) as OperatorObject[];
  const pods = ((byKind.Pod ?? []) as Pod[]).filter(isPodLive);
  const isNamed = ({ metadata }: KubeObject): boolean => metadata.name === name;
  const operator = sets.find((one) => operatedBy(one) === name);
  const record = stored.wanted.find((one) => one.name === name);
  const status = stored.statuses.find((one) => one.name === name);
  const units = stored.units
    .filter((unit) => applicationOf(unit.name) === name)
    .toSorted((a, b) => unitNumber(a.name) - unitNumber(b.name));
  const common = {
    name,
    madeBy: !operator || isMadeBySlipway(operator) ? 'slipway' : 'juju',
    wanted: record && wantedBy(record),
    units,
    service: serviceView((byKind.Service as Service[] | undefined)?.find(isNamed)),
    volumes: volumeViews((byKind.PersistentVolumeClaim ?? []) as Claim[], name),
  } as const;
  if (record?.charm.info.layout !== 'sidecar')
    return {
      ...common,
      status,
      operator: operatorView(
        operator,
        pods.find((pod) => operatedBy(pod) === name),
      ),
    };
  const set = sets.find(isNamed);
  const own = pods.filter(({ metadata }) => metadata.ownerReferences?.some(({ uid }) => uid === set?.metadata.uid));
  return { ...common, status: sidecarStatus(status, units, own), operator: unitAgentsView(set, own) };
}

export function modelViewOf(server: string, objects: readonly KubeObject[]): ModelView {
  const byKind = Object.groupBy(objects, ({ kind }) => kind);
  const unreadable: string[] = [];
  function readable<Item>(read: () => Item[]): Item[] {
    try {
      return read();
    } catch (error) {
      unreadable.push(messageOf(error));
      return [];
    }
  }
  const records = <Type extends RecordType>(type: Type): Records[Type][] =>
    objects
      .filter((object) => hasLabels(object, { [RECORD_LABEL]: type }))
      .flatMap((object) => readable(() => [parseRecord(type, object)]));
  const stored = {
    wanted: records('application'),
    statuses: records('application-status'),
    units: records('unit-status'),
  };
  const names = new Set([
    ...(byKind.StatefulSet ?? []).flatMap((operator) => operatedBy(operator) ?? []),
    ...stored.wanted.map(({ name }) => name),
  ]);
  const applications = [...names].toSorted().map((name) => applicationView(name, byKind, stored));
  const relations = readable(() => relationViews(parseRelations(objects)));
  const [deployment] = (byKind.Deployment ?? []) as OperatorObject[];
  const model = deployment && summariseModel(deployment, byKind.Namespace?.[0]);
  const claims = (byKind.PersistentVolumeClaim ?? []) as Claim[];
  const owners = new Set(claims.flatMap(({ metadata }) => metadata.labels?.[APPLICATION_LABEL] ?? []));
  const keptVolumes = [...owners]
    .filter((name) => !names.has(name))
    .toSorted()
    .flatMap((name) => volumeViews(claims, name));
  return {
    server,
    model,
    applications,
    relations,
    ...(keptVolumes.length > 0 && { keptVolumes }),
    ...(unreadable.length > 0 && { unreadable }),
  };
}
