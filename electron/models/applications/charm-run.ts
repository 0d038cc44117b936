// What deploy and refresh share: a packed charm that lasts as long as their run.
import type { Run, Step } from '../../runs/run.ts';
import { packCharm, type PackedCharm } from '../charms/pack-charm.ts';
import type { Model } from '../open-model.ts';
import { uploadCharm } from '../upload-charm.ts';

export async function runWithCharm(
  path: string,
  signal: AbortSignal,
  begin: (charm: PackedCharm) => Promise<Run>,
): Promise<Run> {
  await using stack = new AsyncDisposableStack();
  const charm = stack.use(await packCharm(path, signal));
  const run = await begin(charm);
  const held = stack.move();
  // For a run that ends before its upload step has taken the archive over.
  void run.finished.then(() => held.disposeAsync()).catch(() => undefined);
  return run;
}

export function uploadStep(model: Model, charm: PackedCharm): Step {
  return {
    id: 'upload',
    title: `Upload the charm ${charm.info.name}`,
    async run({ signal, note, waitingFor }): Promise<void> {
      await using _ = charm;
      if (charm.relations.length > 0)
        note(`Slipway makes no relations, so these endpoints stay unconnected: ${charm.relations.join(', ')}.`);
      waitingFor('the model operator to store it');
      await uploadCharm(model, charm.archive, charm.sha256, signal);
    },
  };
}
