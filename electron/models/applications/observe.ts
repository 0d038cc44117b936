// Everything that tells how an application is doing, as one stream.
import { operatorSelector, selectorText } from '../../../shared/models/labels.ts';
import { operatorName, unitNumber } from '../../../shared/models/names.ts';
import type { Pod } from '../../../shared/models/pods.ts';
import type { ApplicationRecord, ApplicationStatusRecord, UnitStatusRecord } from '../../../shared/models/records.ts';
import { POD } from '../../kube/objects.ts';
import { watchRecords } from '../../kube/records.ts';
import { watchKind } from '../../kube/watch.ts';
import type { Model } from '../open-model.ts';

export interface Observed {
  record: ApplicationRecord | undefined;
  status: ApplicationStatusRecord | undefined;
  /** In order. */
  units: UnitStatusRecord[];
  operatorPod: Pod | undefined;
}

const PARTS = 4;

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
    if (Object.keys(known).length === PARTS) listener(known as Observed);
  };
  const query = { namespace, application, onProblem };
  watchRecords(kube, { ...query, type: 'application' }, ([record]) => learn({ record }), signal);
  watchRecords(kube, { ...query, type: 'application-status' }, ([status]) => learn({ status }), signal);
  watchRecords(
    kube,
    { ...query, type: 'unit-status' },
    (units) => learn({ units: units.toSorted((a, b) => unitNumber(a.name) - unitNumber(b.name)) }),
    signal,
  );
  watchKind<Pod>(
    kube,
    { ...POD, namespace, labelSelector: selectorText(operatorSelector(application, legacyLabels)), onProblem },
    (pods) => learn({ operatorPod: pods.find(({ metadata }) => metadata.name === `${operatorName(application)}-0`) }),
    signal,
  );
}
