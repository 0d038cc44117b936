// `volume list` and `volume remove`. They also work in the namespace that a removed model left.
import { InputError } from '../../../../shared/common/errors.ts';
import type { ModelRef, VolumeView } from '../../../../shared/common/models/views.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { suggestion } from '../../../../shared/common/suggestion.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { modelLock, modelPlan, checkingSignal } from '../model-run.ts';
import { openRemains } from '../remains.ts';
import { changedMeanwhile } from '../removal.ts';
import { destroyVolumes, notesOn } from './destroy.ts';
import { type ModelNamespace, readVolumes, type Volume } from './read.ts';

export async function listVolumes(ref: ModelRef, signal: AbortSignal): Promise<VolumeView[]> {
  const volumes = await readVolumes(await openRemains(ref, signal), undefined, signal);
  return volumes.map(({ object: _object, ...view }) => view);
}

function inUse({ claim, application }: Volume): InputError {
  return new InputError('volume-in-use', `The volume ${claim} is in use.`, {
    remedy: `Scale "${application}" down or remove it first, and delete any other pod that mounts the volume.`,
  });
}

function noSuchVolume({ name }: ModelNamespace, claim: string, known: readonly string[]): InputError {
  const message = `The model "${name}" has no volume ${JSON.stringify(claim)}.${suggestion(claim, known)}`;
  return new InputError('no-such-volume', message, { remedy: `\`slipway volume list -m ${name}\` shows its volumes.` });
}

/** Throws unless the volume exists and nothing uses it. */
export async function findKeptVolume(place: ModelNamespace, claim: string, signal: AbortSignal): Promise<Volume> {
  const volumes = await readVolumes(place, undefined, signal);
  const volume = volumes.find((one) => one.claim === claim);
  const known = volumes.map((one) => one.claim);
  if (!volume) throw noSuchVolume(place, claim, known);
  if (!volume.kept) throw inUse(volume);
  return volume;
}

export async function planRemoveVolume(
  { ref, claim, uid }: RequestFor<'remove-volume'>,
  options: PlanOptions,
): Promise<Plan> {
  const checking = checkingSignal(options);
  const place = await openRemains(ref, checking);
  const { application, uid: found } = await findKeptVolume(place, claim, checking);
  if (found !== uid) throw changedMeanwhile(`The volume ${claim} has been made again`);
  const step: Step = {
    id: 'destroy',
    title: 'Destroy the volume',
    async run({ signal, note, waitingFor }): Promise<void> {
      waitingFor('the volume to go');
      const outcome = await destroyVolumes(place, application, (volume) => volume.uid === uid, signal);
      if (outcome.spared[0]) throw inUse(outcome.spared[0]);
      for (const text of notesOn({ ...outcome, others: [] })) note(text);
    },
  };
  const locks = [modelLock(place, 'remove-volume', application)];
  return modelPlan(place, 'remove-volume', { steps: [step], subject: claim, locks, needsModel: false }, options);
}
