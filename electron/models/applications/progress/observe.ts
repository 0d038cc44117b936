// Everything that tells how an application is doing, as one stream.
import { type Labels, operatorSelector, selectorText, workloadSelector } from '../../../../shared/models/labels.ts';
import { operatorName, unitNumber } from '../../../../shared/models/names.ts';
import type { Pod, Workload } from '../../../../shared/models/pods.ts';
import type {
  ApplicationRecord,
  ApplicationStatusRecord,
  UnitStatusRecord,
} from '../../../../shared/models/records.ts';
import type { ModelRelations } from '../../../../shared/models/relations.ts';
import { podsOf } from '../../../../shared/models/rollout.ts';
import { POD, STATEFUL_SET } from '../../../kube/objects.ts';
import { watchRecords } from '../../../kube/records.ts';
import { watchRelations } from '../../../kube/relations.ts';
import { watchKind } from '../../../kube/watch.ts';
import type { Model } from '../../open-model.ts';

export interface Observed {
  record: ApplicationRecord | undefined;
  status: ApplicationStatusRecord | undefined;
  /** In order. */
  units: UnitStatusRecord[];
  /** All of the model's. */
  relations: ModelRelations;
  operatorPod: Pod | undefined;
  /** The one with the application's name. */
  statefulSet: Workload | undefined;
  /** That StatefulSet's. */
  pods: Pod[];
}

const PARTS = 7;

/** The listener is first called once every part is known. */
export function observeApplication(
  { kube, name: namespace, legacyLabels }: Model,
  application: string,
  listener: (observed: Observed) => void,
  onProblem: (message: string) => void,
  signal: AbortSignal,
): void {
  let known: Partial<Observed> = {};
  const learn = (part: Partial<Observed>): void => {
    known = { ...known, ...part };
    if (Object.keys(known).length < PARTS) return;
    const all = known as Observed;
    listener({ ...all, pods: all.statefulSet ? podsOf(all.statefulSet, all.pods) : [] });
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
  watchPods(workloadSelector(application, legacyLabels), (pods) => learn({ pods }));
  watchPods(operatorSelector(application, legacyLabels), (pods) =>
    learn({ operatorPod: pods.find(({ metadata }) => metadata.name === `${operatorName(application)}-0`) }),
  );
}
