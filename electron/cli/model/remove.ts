import {
  labelsOf,
  modelContents,
  namedIn,
  objectListings,
  volumeListing,
} from '../../../shared/common/models/removal.ts';
import { openRemains } from '../../engine/models/remains.ts';
import { type ModelRemoved, previewModelRemoval, removeModel } from '../../engine/models/remove-model.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import { targetOf, type TargetOptions } from '../grammar/target.ts';
import type { Invocation } from '../invocation.ts';
import { confirmLosses, requireStorageChoice } from '../terminal/confirm.ts';
import { followToSuccess } from '../terminal/follow-run.ts';
import { withinLimit } from '../within-limit.ts';

export async function remove(
  invocation: Invocation,
  model: string,
  options: TargetOptions & StorageOptions & { force?: boolean },
): Promise<void> {
  const { force, destroyStorage = false } = options;
  const limit = withinLimit(invocation);
  const remains = await openRemains({ target: targetOf(options), model }, limit);
  const { server } = remains;
  const preview = await previewModelRemoval(remains, limit);
  requireStorageChoice(options, `The model "${model}"`, labelsOf(preview.volumes));
  await confirmLosses(
    invocation,
    model,
    `This removes the model "${model}" from ${server}${modelContents(preview, destroyStorage)}.`,
    [volumeListing(preview.volumes, destroyStorage), ...objectListings(preview, destroyStorage)],
  );
  const named = namedIn(preview, destroyStorage);
  const run = await removeModel(remains, { timeoutMs: invocation.timeoutMs, force, named });
  const { notes, result } = await followToSuccess(invocation, run);
  const { namespace } = result as ModelRemoved;
  const left = namespace === 'kept' ? ' Its namespace is left.' : '';
  if (options.keepStorage && preview.volumes.length > 0)
    invocation.output.progress(`\`slipway volume list -m ${model}\` shows the volumes that were kept.`);
  invocation.output.succeed({ name: model, server, namespace, notes }, `The model "${model}" is removed.${left}`);
}
