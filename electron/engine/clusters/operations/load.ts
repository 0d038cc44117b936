import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { checkImageArchive } from '../../components/image-archive.ts';
import { platformNamed } from '../../platforms/index.ts';
import type { NodeImages } from '../../platforms/node-images.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { existing, finishedRecord, planOnCluster } from '../plan.ts';
import { hasNodes, nodeImagesOf } from '../capabilities.ts';
import { takeTurn } from '../load-images.ts';

function loadStep(cluster: string, nodes: NodeImages, archive: string): Step {
  return {
    id: 'load',
    title: 'Load the image',
    async run(context) {
      await using _turn = await takeTurn(cluster, context);
      for (const image of await nodes.load(archive, context)) {
        const isAlwaysPulled = image.endsWith(':latest') && !(nodes.servesLocalhost && image.startsWith('localhost/'));
        const advice =
          ' Pods need `imagePullPolicy: IfNotPresent` to use it, or Kubernetes pulls a :latest image again.';
        context.note(`Loaded ${image}.${isAlwaysPulled ? advice : ''}`);
      }
    },
  };
}

export async function planLoad({ name, file: archive }: RequestFor<'load'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(name);
  await checkImageArchive(archive);
  return planOnCluster(store, 'load', options, async () => {
    const record = await finishedRecord(store);
    const nodes = await nodeImagesOf(store, record);
    if (!hasNodes(record)) {
      throw new InputError('no-nodes', `"${name}" has no node to hold an image.`, {
        remedy: 'Create a cluster with a node.',
      });
    }
    const host = platformNamed(record.answers.platform).host?.(store.folder, name);
    if (!host || (await host.status()).phase === 'ready') return { steps: [loadStep(name, nodes, archive)] };
    throw new SlipwayError('not-running', `"${name}" is not running.`, {
      remedy: `Start it with \`slipway cluster start ${name}\`, then try again.`,
    });
  });
}
