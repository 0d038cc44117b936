// What deploy and refresh share: a packed charm that lasts as long as their run, and getting it to the cluster.
import { baseImage, LOCAL_REPOSITORY } from '../../../../shared/common/models/agent-image.ts';
import { hookImage } from '../../../../shared/common/models/bases.ts';
import type { ApplicationRecord } from '../../../../shared/common/models/records.ts';
import type { Plan } from '../../runs/plan.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { packCharm, type PackedCharm } from '../charms/pack-charm.ts';
import { ensureImages, supplyBaseImages } from '../images/ensure-images.ts';
import type { Model } from '../open-model.ts';
import { uploadCharm } from '../upload-charm.ts';
import type { ReadResources } from './given-resources.ts';

/** The plan owns the packed charm, for a run that ends before its upload step has taken the archive over. */
export async function planWithCharm(
  path: string,
  signal: AbortSignal,
  plan: (charm: PackedCharm, cleanUp: () => Promise<void>) => Promise<Plan>,
): Promise<Plan> {
  await using stack = new AsyncDisposableStack();
  const charm = stack.use(await packCharm(path, signal));
  const planned = await plan(charm, async () => charm[Symbol.asyncDispose]());
  stack.move();
  return planned;
}

/** Gives a cluster that takes images directly those of Slipway's that the application runs on. */
async function supplyImages(
  { sideloadCluster, images }: Model,
  record: ApplicationRecord,
  context: StepContext,
): Promise<void> {
  const { repository, version } = images;
  const needed = [hookImage(repository, record), ...Object.values(record.resources).map((one) => one.registrypath)];
  // A model may have been added by a build of this version whose agent ran no sidecars.
  if (repository === LOCAL_REPOSITORY && record.charm.info.layout === 'sidecar')
    await ensureImages({ sideloadCluster, repository, version }, context);
  const others = needed.filter((image) => image !== baseImage(repository));
  await supplyBaseImages({ sideloadCluster, repository }, others, context);
}

export interface Upload {
  charm: PackedCharm;
  /** The record as it will be after the run. */
  record: ApplicationRecord;
  /** The file resources that were given. */
  files: ReadResources['files'];
}

/** `coming`: all the applications that the run is about to make, whose archives must outlast this upload. */
export function uploadStep(model: Model, { charm, record, files }: Upload, coming = [record]): Step {
  return {
    id: 'upload',
    title: `Upload the charm ${charm.info.name}`,
    async run(context): Promise<void> {
      const { signal, waitingFor } = context;
      await using _ = charm;
      const { origin } = record;
      if (origin && 'charmhub' in origin)
        context.note(`It is revision ${origin.revision} on Charmhub, and follows ${origin.channel}.`);
      await supplyImages(model, record, context);
      waitingFor('the model operator to store it');
      await uploadCharm(model, charm.archive, charm.sha256, signal, coming);
      for (const [name, { path, sha256 }] of Object.entries(files)) {
        waitingFor(`the model operator to store the resource ${name}`);
        await uploadCharm(model, path, sha256, signal, coming);
      }
    },
  };
}
