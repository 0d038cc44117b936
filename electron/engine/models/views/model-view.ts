// Turns the objects in a model's namespace into what the window and `model status` show.
import { messageOf } from '../../../../shared/common/errors.ts';
import {
  hasLabels,
  inAnyScheme,
  isMadeBySlipway,
  isModelOperator,
  isOperatorOf,
} from '../../../../shared/node/juju/labels.ts';
import { applicationOf, MODEL_OPERATOR, unitNumber } from '../../../../shared/common/models/names.ts';
import { CHARM_CONTAINER, PLACEHOLDER_PORT } from '../../../../shared/node/juju/sidecar-pod.ts';
import {
  isContainerRunning,
  isPodLive,
  isPodReady,
  type Pod,
  podProblem,
  type Workload,
} from '../../../../shared/node/kube/workloads.ts';
import {
  APPLICATION_LABEL,
  type ApplicationRecord,
  type ApplicationStatusRecord,
  RECORD_LABEL,
  type UnitStatusRecord,
} from '../../../../shared/common/models/records.ts';
import { relationViews } from '../../../../shared/common/models/relations.ts';
import { applicationAsObserved, modelStanding, podsByUnit } from './standing.ts';
import { agentProblem, isUnitTemplate } from '../../../../shared/node/juju/unit-pods.ts';
import type { ApplicationView, ModelOverview, ModelView, Standing } from '../../../../shared/common/models/views.ts';
import { volumeViews } from '../../../../shared/node/juju/claims.ts';
import { asUnknown, observedPods, VISIBLE_NODES } from '../../../../shared/node/kube/nodes.ts';
import {
  type Claim,
  CONFIG_MAP,
  DEPLOYMENT,
  type KubeObject,
  NAMESPACE,
  POD,
  SECRET,
  type Service,
  SERVICE,
  STATEFUL_SET,
  VOLUME_CLAIM,
} from '../../../../shared/node/kube/objects.ts';
import { parseRecord, type Records, type RecordType } from '../../../../shared/node/juju/records.ts';
import { parseRelations, RELATION_OBJECTS } from '../../../../shared/node/juju/relations.ts';
import { ALERT_SECONDS, type WatchRequest } from '../../../../shared/node/kube/watch.ts';
import { agentImageOf, imagesOf, isRolledOut, summariseModel } from '../model-operator/summary.ts';

type AgentView = ApplicationView['operator'];

const MISSING: AgentView = { image: '', version: '', ready: false, problem: 'It has no StatefulSet.' };

function agentView(set: Workload, ready: boolean, problem: string | undefined): AgentView {
  return { image: agentImageOf(set), version: imagesOf(set).version, ready, ...(problem && { problem }) };
}

function operatorView(operator: Workload | undefined, pod: Pod | undefined): AgentView {
  if (!operator) return MISSING;
  const problem = operator.spec.replicas === 0 ? 'It is scaled to zero.' : pod && podProblem(pod)?.message;
  return agentView(operator, isRolledOut(operator) && pod !== undefined && isPodReady(pod), problem);
}

/** Ready when every unit's agent runs, however its workload fares. */
function unitAgentsView(set: Workload | undefined, pods: readonly Pod[]): AgentView {
  if (!set) return MISSING;
  const running = pods.filter((pod) => isContainerRunning(pod, CHARM_CONTAINER));
  return agentView(set, running.length >= (set.spec.replicas ?? 0), pods.map(agentProblem).find(Boolean)?.message);
}

function serviceView(service: Service | undefined): ApplicationView['service'] {
  if (!service?.spec.clusterIP) return undefined;
  const ports = (service.spec.ports ?? []).filter(({ name }) => name !== PLACEHOLDER_PORT.name);
  return {
    address: service.spec.clusterIP,
    ports: ports.map(({ port, protocol = 'TCP' }) => `${port}/${protocol.toLowerCase()}`),
  };
}

type ByKind = Partial<Record<string, KubeObject[]>>;

interface Stored {
  wanted: ApplicationRecord[];
  statuses: ApplicationStatusRecord[];
  units: UnitStatusRecord[];
}

/** What a view is made from. */
export function viewSources(namespace: string): WatchRequest[] {
  return [
    { ...NAMESPACE, fieldSelector: `metadata.name=${namespace}` },
    { ...DEPLOYMENT, fieldSelector: `metadata.name=${MODEL_OPERATOR}`, renewSeconds: ALERT_SECONDS },
    STATEFUL_SET,
    POD,
    VISIBLE_NODES,
    { ...SERVICE, labelSelector: APPLICATION_LABEL },
    VOLUME_CLAIM,
    RELATION_OBJECTS,
    { ...SECRET, labelSelector: `${RECORD_LABEL}=application` },
    { ...CONFIG_MAP, labelSelector: `${RECORD_LABEL} in (application-status,unit-status)` },
  ].map((source) => ({ ...source, namespace }));
}

/** The application whose operator this StatefulSet or pod is. */
function operatedBy(object: KubeObject): string | undefined {
  const name = inAnyScheme(object.metadata.labels, 'operator');
  return name && isOperatorOf(name, object) ? name : undefined;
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

/** The sidecar application whose units this StatefulSet runs. */
function unitsRunBy(set: KubeObject): string | undefined {
  return isUnitTemplate((set as Workload).spec.template) ? set.metadata.labels?.[APPLICATION_LABEL] : undefined;
}

/** The podspec application of ours whose unit has this pod. */
function servedBy(pod: Pod): string | undefined {
  return inAnyScheme(pod.metadata.annotations, 'unit') && pod.metadata.labels?.[APPLICATION_LABEL];
}

/** Juju keeps its applications' statuses to itself. */
function jujuStanding({ ready, problem }: ApplicationView['operator']): Standing {
  if (ready) return { status: 'unknown', message: '' };
  return { status: problem ? 'error' : 'waiting', message: problem ?? 'its operator is not ready' };
}

function applicationView(name: string, byKind: ByKind, stored: Stored): ApplicationView {
  const sets = (byKind.StatefulSet ?? []) as Workload[];
  const pods = (byKind.Pod ?? []) as Pod[];
  const isNamed = ({ metadata }: KubeObject): boolean => metadata.name === name;
  const record = stored.wanted.find((one) => one.name === name);
  const isSidecar = record ? record.charm.info.layout === 'sidecar' : sets.some((one) => unitsRunBy(one) === name);
  const set = sets.find((one) => (isSidecar ? isNamed(one) : operatedBy(one) === name));
  const own = pods.filter((pod) =>
    isSidecar ? pod.metadata.ownerReferences?.some(({ uid }) => uid === set?.metadata.uid) : servedBy(pod) === name,
  );
  const live = {
    isSidecar,
    record,
    status: stored.statuses.find((one) => one.name === name),
    units: stored.units
      .filter((unit) => applicationOf(unit.name) === name)
      .toSorted((a, b) => unitNumber(a.name) - unitNumber(b.name)),
    operatorPod: pods.find((pod) => operatedBy(pod) === name),
    unitPods: podsByUnit(own, isSidecar),
  };
  const operator = isSidecar
    ? unitAgentsView(set, own.filter(isPodLive))
    : operatorView(
        set,
        pods.filter(isPodLive).find((pod) => operatedBy(pod) === name),
      );
  const isJujus = set !== undefined && !isSidecar && !isMadeBySlipway(set);
  return {
    name,
    madeBy: isJujus ? 'juju' : 'slipway',
    wanted: record && wantedBy(record),
    ...applicationAsObserved(live, set !== undefined),
    ...(isJujus && { standing: jujuStanding(operator) }),
    operator,
    service: serviceView((byKind.Service as Service[] | undefined)?.find(isNamed)),
  };
}

function overviewOf(byKind: ByKind, applications: readonly ApplicationView[]): ModelOverview | undefined {
  const [deployment] = (byKind.Deployment ?? []) as Workload[];
  if (!deployment) return undefined;
  const summary = summariseModel(deployment, byKind.Namespace?.[0]);
  const ready = summary.ready && ((byKind.Pod ?? []) as Pod[]).some((pod) => isModelOperator(pod) && isPodReady(pod));
  return { ...summary, ready, standing: modelStanding(ready, applications) };
}

/** `problem` is why the objects may be out of date, which leaves every pod's state unknown. */
export function modelViewOf(server: string, objects: readonly KubeObject[], problem?: string): ModelView {
  const pods = observedPods(objects).map((pod) => (problem ? asUnknown(pod) : pod));
  const byKind: ByKind = { ...Object.groupBy(objects, ({ kind }) => kind), Pod: pods };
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
    ...(byKind.StatefulSet ?? []).flatMap((set) => operatedBy(set) ?? unitsRunBy(set) ?? []),
    ...pods.filter(isPodLive).flatMap((pod) => servedBy(pod) ?? []),
    ...stored.wanted.map(({ name }) => name),
  ]);
  const volumes = volumeViews((byKind.PersistentVolumeClaim ?? []) as Claim[], pods, stored.wanted);
  const applications = [...names].toSorted().map((name) => ({
    ...applicationView(name, byKind, stored),
    volumes: volumes.filter(({ application }) => application === name),
  }));
  const relations = readable(() => relationViews(parseRelations(objects)));
  const model = overviewOf(byKind, applications);
  const keptVolumes = volumes.filter(({ application }) => !names.has(application));
  return {
    server,
    model: model && problem ? { ...model, standing: { status: 'unknown', message: 'not answering' } } : model,
    applications,
    relations,
    ...(keptVolumes.length > 0 && { keptVolumes }),
    ...(unreadable.length > 0 && { unreadable }),
    ...(problem && { problem }),
  };
}
