import type { Workload } from '../../../shared/models/pods.ts';
import { APPLICATION_LABEL } from '../../../shared/models/records.ts';
import type { ModelRef } from '../../../shared/models/views.ts';
import { type KubeObject, reference, SECRET, STATEFUL_SET } from '../../kube/objects.ts';
import type { Run, Step } from '../../runs/run.ts';
import { beginModelRun, checkingSignal, type OperationOptions } from '../model-run.ts';
import { deleteAndWait } from '../removal.ts';
import { type Application, checkScale, openApplication } from './application.ts';
import { changeSteps } from './change.ts';
import { listClaims, unitOfClaim } from './volumes.ts';

export interface ScaleOptions extends OperationOptions {
  /** Delete the volumes of the units that go. Otherwise later units of the same numbers get them. */
  destroyStorage?: boolean;
}

/** Those of the units that going down to `units` removes, and not those that were kept earlier. */
export async function claimsLeftBy(
  { model, record }: Application,
  units: number,
  signal: AbortSignal,
): Promise<KubeObject[]> {
  if (Object.keys(record.charm.info.storage).length === 0) return [];
  const [claims, set] = await Promise.all([
    listClaims(model, record.name, signal),
    model.kube.find<Workload>(reference(STATEFUL_SET, record.name, model.name), signal),
  ]);
  // More replicas than units: an earlier scale was interrupted.
  const before = Math.max(record.scale, set?.spec.replicas ?? 0);
  return claims.filter((claim) => {
    const number = unitOfClaim(claim, record.name);
    return number !== undefined && number >= units && number < before;
  });
}

/** What a unit stored if its pod went before it had ever reported. */
async function strayState({ model, record }: Application, units: number, signal: AbortSignal): Promise<KubeObject[]> {
  const labelSelector = `${APPLICATION_LABEL}=${record.name}`;
  const { items } = await model.kube.list({ ...SECRET, labelSelector }, model.name, signal);
  return items.filter(({ metadata }) => Number(/^[^.]+\.unit-(\d+)\.state/.exec(metadata.name)?.[1]) >= units);
}

function tidyStep(application: Application, units: number, claims: KubeObject[], destroyStorage: boolean): Step {
  return {
    id: 'tidy',
    title: 'Clear up after the units that went',
    async run({ signal, note, waitingFor }): Promise<void> {
      const names = claims.map(({ metadata }) => metadata.name).join(', ');
      const doomed = [...(await strayState(application, units, signal)), ...(destroyStorage ? claims : [])];
      if (doomed.length > 0) waitingFor('their volumes to go');
      await Promise.all(doomed.map((object) => deleteAndWait(application.model.kube, object, signal)));
      if (names) note(`${destroyStorage ? 'Deleted' : 'Kept'} the volumes ${names}.`);
    },
  };
}

export async function scaleApplication(
  ref: ModelRef,
  name: string,
  units: number,
  options: ScaleOptions = {},
): Promise<Run> {
  checkScale(units);
  const signal = checkingSignal(options);
  const application = await openApplication(ref, name, signal);
  const steps = changeSteps(application, `Ask for ${units} ${units === 1 ? 'unit' : 'units'}`, () => ({
    scale: units,
  }));
  const claims = await claimsLeftBy(application, units, signal);
  if (units < application.record.scale || claims.length > 0)
    steps.push(tidyStep(application, units, claims, options.destroyStorage ?? false));
  return beginModelRun(application.model, 'scale', steps, { timeoutMs: options.timeoutMs, subject: name });
}
