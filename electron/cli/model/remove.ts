import {
  labelsOf,
  modelContents,
  namedIn,
  objectListings,
  volumeListing,
} from '../../../shared/common/models/removal.ts';
import { openRemains } from '../../engine/models/remains.ts';
import { type ModelRemoved, previewModelRemoval } from '../../engine/models/remove-model.ts';
import type { StorageOptions } from '../grammar/storage.ts';
import { targetOf, type TargetOptions } from '../grammar/target.ts';
import { type Invocation, withinLimit } from '../invocation.ts';
import { confirmLosses, requireStorageChoice } from '../terminal/confirm.ts';
import { runToSuccess } from '../terminal/follow-run.ts';

export async function remove(
  invocation: Invocation,
  model: string,
  options: TargetOptions & StorageOptions & { force?: boolean },
): Promise<void> {
  const { force, destroyStorage = false } = options;
  const limit = withinLimit(invocation);
  const ref = { target: targetOf(options), model };
  const remains = await openRemains(ref, limit);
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
  const { notes, result } = await runToSuccess(invocation, { operation: 'remove-model', ref, force, named });
  const { namespace } = result as ModelRemoved;
  const left = namespace === 'kept' ? ' Its namespace is left.' : '';
  if (options.keepStorage && preview.volumes.length > 0)
    invocation.output.progress(`\`slipway volume list -m ${model}\` shows the volumes that were kept.`);
  invocation.output.succeed({ name: model, server, namespace, notes }, `The model "${model}" is removed.${left}`);
}
