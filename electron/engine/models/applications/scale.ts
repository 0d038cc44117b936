import { unitNumber } from '../../../../shared/common/models/names.ts';
import { APPLICATION_LABEL } from '../../../../shared/common/models/records.ts';
import { volumesLeftBy } from '../../../../shared/common/models/removal.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { SECRET } from '../../../../shared/node/kube/objects.ts';
import { listRecords, readRecord } from '../../../../shared/node/juju/records.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { modelPlan, checkingSignal } from '../model-run.ts';
import { deleteUnchanged } from '../removal.ts';
import { destroyVolumes, notesOn } from '../volumes/destroy.ts';
import { readVolumes } from '../volumes/read.ts';
import { retainClaims } from '../volumes/retain.ts';
import { takeBackVolumes } from '../volumes/take-back.ts';
import { type Application, type Change, checkScale, openApplication, recordAddress } from './application.ts';
import { changeSteps, type Extras } from './change.ts';
import { refuseOthersClaims } from './distinct-names.ts';

/** Deletes the state of units whose pods went before they had ever reported a status. */
async function deleteStrayState({ model, record: { name } }: Application, signal: AbortSignal): Promise<void> {
  const { kube, name: namespace } = model;
  const { items } = await kube.list({ ...SECRET, labelSelector: `${APPLICATION_LABEL}=${name}` }, namespace, signal);
  // Read afterwards, since another workstation may have brought a unit back.
  const [record, units] = await Promise.all([
    readRecord(kube, recordAddress(model, name), signal),
    listRecords(kube, { namespace, type: 'unit-status', application: name }, signal),
  ]);
  if (!record) return;
  const present = units.map((unit) => unitNumber(unit.name));
  const stray = items.filter(({ metadata }) => {
    const number = Number(/^[^.]+\.unit-(\d+)\.state/.exec(metadata.name)?.[1]);
    return number >= record.scale && !present.includes(number);
  });
  await Promise.all(stray.map((secret) => deleteUnchanged(kube, secret, signal)));
}

/** `leaving`: the uids of the volumes of the units that go. */
function tidyStep(application: Application, leaving: readonly string[], named: readonly string[]): Step {
  const { model, record } = application;
  return {
    id: 'tidy',
    title: 'Clear up after the units that went',
    async run({ signal, note, waitingFor }): Promise<void> {
      await deleteStrayState(application, signal);
      if (named.length > 0) waitingFor('their volumes to go');
      const outcome = await destroyVolumes(model, record.name, ({ uid }) => named.includes(uid), signal);
      const others = outcome.others.filter(({ uid, kept }) => kept && leaving.includes(uid));
      for (const text of notesOn({ ...outcome, others })) note(text);
    },
  };
}

export async function planScale(request: RequestFor<'scale'>, options: PlanOptions): Promise<Plan> {
  const { ref, application: name, units, named } = request;
  checkScale(units);
  const signal = checkingSignal(options);
  const application = await openApplication(ref, name, signal);
  const { model, record } = application;
  const scaled = { ...record, scale: units };
  if (units > record.scale) await refuseOthersClaims(model, scaled, signal);
  const leaving = volumesLeftBy(await readVolumes(model, name, signal), units).map(({ uid }) => uid);
  let before = record;
  const change: Change = (current) => {
    before = current;
    return { scale: units };
  };
  const extras: Extras = {
    before: async (_, context) => void (await retainClaims(model, name, context.signal)),
    after: (context) => takeBackVolumes(model, scaled, before, context),
  };
  const title = `Ask for ${units} ${units === 1 ? 'unit' : 'units'}`;
  const steps = changeSteps(application, title, change, extras);
  if (units < record.scale || leaving.length + named.length > 0) steps.push(tidyStep(application, leaving, named));
  return modelPlan(model, 'scale', { steps, subject: name }, options);
}
