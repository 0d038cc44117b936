// What deploy and refresh share: a packed charm that lasts as long as their run, and getting it to the cluster.
import { hookImage } from '../../../shared/models/bases.ts';
import type { ApplicationRecord } from '../../../shared/models/records.ts';
import type { Run, Step } from '../../runs/run.ts';
import { packCharm, type PackedCharm } from '../charms/pack-charm.ts';
import { supplyBaseImages } from '../images/ensure-images.ts';
import type { Model } from '../open-model.ts';
import { uploadCharm } from '../upload-charm.ts';
import type { ReadResources } from './given-resources.ts';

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

/** Also gives a local cluster the base images that `record` runs on. */
export function uploadStep(
  model: Model,
  charm: PackedCharm,
  record: ApplicationRecord,
  files: ReadResources['files'],
): Step {
  const { localCluster, images } = model;
  const needed = [
    hookImage(images.repository, record),
    ...Object.values(record.resources).map((one) => one.registrypath),
  ];
  return {
    id: 'upload',
    title: `Upload the charm ${charm.info.name}`,
    async run(context): Promise<void> {
      const { signal, waitingFor } = context;
      await using _ = charm;
      await supplyBaseImages({ localCluster, repository: images.repository }, needed, context);
      waitingFor('the model operator to store it');
      await uploadCharm(model, charm.archive, charm.sha256, signal);
      for (const [name, { path, sha256 }] of Object.entries(files)) {
        waitingFor(`the model operator to store the resource ${name}`);
        await uploadCharm(model, path, sha256, signal);
      }
    },
  };
}
