import { namedVolume } from '../../../shared/common/models/removal.ts';
import { openRemains } from '../../engine/models/remains.ts';
import { findKeptVolume, listVolumes } from '../../engine/models/volumes/operations.ts';
import { type ModelOptions, modelRefOf } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { confirmLosses } from '../terminal/confirm.ts';
import { runToSuccess } from '../terminal/follow-run.ts';
import { volumeTable } from './volume-table.ts';

export async function list(invocation: Invocation, options: ModelOptions): Promise<void> {
  const volumes = await listVolumes(modelRefOf(options), withinLimit(invocation));
  if (volumes.length === 0) invocation.output.progress('No volumes.');
  invocation.output.succeed({ model: options.model, volumes }, volumeTable(volumes));
}

export async function remove(invocation: Invocation, claim: string, options: ModelOptions): Promise<void> {
  const ref = modelRefOf(options);
  const limit = withinLimit(invocation);
  const place = await openRemains(ref, limit);
  const volume = await findKeptVolume(place, claim, limit);
  const { label } = namedVolume(volume);
  await confirmLosses(
    invocation,
    claim,
    `This destroys the volume ${label} in ${place.name} on ${place.server}, with its data.`,
  );
  const { operation } = await runToSuccess(invocation, { operation: 'remove-volume', ref, claim, uid: volume.uid });
  invocation.output.succeed({ operation, model: ref.model, volume: claim }, `The volume ${claim} is destroyed.`);
}
