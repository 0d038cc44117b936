// Everything that tells how an application is doing, as one stream.
import { type Labels, selectorText } from '../../../../../shared/node/juju/labels.ts';
import { operatorName, unitNumber } from '../../../../../shared/common/models/names.ts';
import type { Pod, Workload } from '../../../../../shared/node/kube/workloads.ts';
import type {
  ApplicationRecord,
  ApplicationStatusRecord,
  UnitStatusRecord,
} from '../../../../../shared/common/models/records.ts';
import type { ModelRelations } from '../../../../../shared/common/models/relations.ts';
import { podsOf } from '../../../../../shared/node/juju/rollout.ts';
import { type LiveState, podsByUnit } from '../../views/standing.ts';
import { observedPods, VISIBLE_NODES } from '../../../../../shared/node/kube/nodes.ts';
import { type KubeObject, POD, STATEFUL_SET } from '../../../../../shared/node/kube/objects.ts';
import { watchRecords } from '../../../../../shared/node/juju/records.ts';
import { watchRelations } from '../../../../../shared/node/juju/relations.ts';
import { watchKind } from '../../../../../shared/node/kube/watch.ts';
import type { Model } from '../../open-model.ts';

export interface Observed {
  record: ApplicationRecord | undefined;
  status: ApplicationStatusRecord | undefined;
  /** In order of unit number. */
  units: UnitStatusRecord[];
  /** All of the model's relations. */
  relations: ModelRelations;
  operatorPod: Pod | undefined;
  /** The StatefulSet with the application's name. */
  statefulSet: Workload | undefined;
  /** The units' pods. For a sidecar application, they are the pods of `statefulSet`. */
  pods: Pod[];
}

const PARTS = 8;

export const isSidecar = ({ record }: Pick<Observed, 'record'>): boolean => record?.charm.info.layout === 'sidecar';

export function liveStateOf(observed: Observed): LiveState {
  return { ...observed, isSidecar: isSidecar(observed), unitPods: podsByUnit(observed.pods, isSidecar(observed)) };
}

/** The listener is first called once every part is known. */
export function observeApplication(
  { kube, name: namespace, labels }: Model,
  application: string,
  listener: (observed: Observed) => void,
  onProblem: (message: string) => void,
  signal: AbortSignal,
): void {
  type Parts = Observed & { nodes: KubeObject[] };
  let known: Partial<Parts> = {};
  const learn = (part: Partial<Parts>): void => {
    known = { ...known, ...part };
    if (Object.keys(known).length < PARTS) return;
    const { nodes, ...all } = known as Parts;
    const [operatorPod] = observedPods([...nodes, ...(all.operatorPod ? [all.operatorPod] : [])]);
    const pods = observedPods([...nodes, ...all.pods]);
    const ofSet = all.statefulSet ? podsOf(all.statefulSet, pods) : [];
    listener({ ...all, operatorPod, pods: isSidecar(all) ? ofSet : pods });
  };
  const watchPods = (labels: Labels, onPods: (pods: Pod[]) => void): void =>
    watchKind(kube, { ...POD, namespace, labelSelector: selectorText(labels), onProblem }, onPods, signal);

  const query = { namespace, application, onProblem };
  watchRecords(kube, { ...query, type: 'application' }, ([record]) => learn({ record }), signal);
  watchRecords(kube, { ...query, type: 'application-status' }, ([status]) => learn({ status }), signal);
  watchRecords(
    kube,
    { ...query, type: 'unit-status' },
    (units) => learn({ units: units.toSorted((a, b) => unitNumber(a.name) - unitNumber(b.name)) }),
    signal,
  );
  watchRelations({ kube, namespace, onProblem }, (relations) => learn({ relations }), signal);
  watchKind<Workload>(
    kube,
    { ...STATEFUL_SET, namespace, fieldSelector: `metadata.name=${application}`, onProblem },
    ([statefulSet]) => learn({ statefulSet }),
    signal,
  );
  watchKind(kube, { ...VISIBLE_NODES, onProblem }, (nodes) => learn({ nodes }), signal);
  watchPods(labels.workload(application), (pods) => learn({ pods }));
  watchPods(labels.operator(application), (pods) =>
    learn({ operatorPod: pods.find(({ metadata }) => metadata.name === `${operatorName(application)}-0`) }),
  );
}
