import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import type { RequestFor } from '../../../../shared/common/requests.ts';
import { checkImageArchive } from '../../components/image-archive.ts';
import type { Host } from '../../platforms/platform.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { existing, finishedRecord, planOnCluster } from '../plan.ts';
import { hostOf } from '../capabilities.ts';

function loadStep(host: Host, archive: string): Step {
  return {
    id: 'load',
    title: 'Load the image',
    async run({ signal, waitingFor, note }) {
      waitingFor('the node to unpack it');
      for (const image of await host.loadImage(archive, signal)) {
        const isAlwaysPulled = image.endsWith(':latest') && !image.startsWith('localhost/');
        const advice =
          ' Pods need `imagePullPolicy: IfNotPresent` to use it, or Kubernetes pulls a :latest image again.';
        note(`Loaded ${image}.${isAlwaysPulled ? advice : ''}`);
      }
    },
  };
}

export async function planLoad({ name, file: archive }: RequestFor<'load'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(name);
  await checkImageArchive(archive);
  return planOnCluster(store, 'load', options, async () => {
    const record = await finishedRecord(store);
    const host = hostOf(store, record);
    if (record.answers.workers === 0) {
      throw new InputError('no-nodes', `"${name}" has no node to hold an image.`, {
        remedy: 'Create a cluster with a node.',
      });
    }
    if ((await host.status()).phase === 'ready') return { steps: [loadStep(host, archive)] };
    throw new SlipwayError('not-running', `"${name}" is not running.`, {
      remedy: `Start it with \`slipway cluster start ${name}\`, then try again.`,
    });
  });
}
