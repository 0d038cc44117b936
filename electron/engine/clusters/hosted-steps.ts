// Starting, stopping and loading need no Cluster API: they change nothing that it has on record.
import type { HostedCluster } from '../platforms/platform.ts';
import type { Step } from '../runs/run.ts';
import { Probation } from './probation.ts';
import { isHealthy, observedStatus } from './summary.ts';

export async function startSteps(hosted: HostedCluster, hasNodes: boolean, kubeconfig: string): Promise<Step[]> {
  // Asked twice, since one slow answer on a busy machine is no reason to restart every pod.
  if (isHealthy(await observedStatus(hosted)) || isHealthy(await observedStatus(hosted))) {
    const run = (): Promise<void> => hosted.keep().then(() => hosted.mendKubeconfig(kubeconfig));
    return [{ id: 'running', title: 'Find it already running', run }];
  }
  let probation: Probation;
  return [
    {
      id: 'control-plane',
      title: 'Start the control plane',
      async run(context) {
        await hosted.stop();
        probation = new Probation(hosted, context);
        await probation.launch();
        await hosted.mendKubeconfig(kubeconfig);
        await probation.until('answering');
      },
    },
    {
      id: 'nodes',
      title: hasNodes ? 'Bring up the node and DNS' : 'Bring up the controllers',
      async run() {
        await probation.until('ready');
        await probation.handOver();
      },
    },
  ];
}

export function stopSteps(hosted: HostedCluster): Step[] {
  return [
    {
      id: 'stop',
      title: 'Stop the cluster',
      async run({ waitingFor }) {
        waitingFor('its pods and programs to end');
        await hosted.stop();
      },
    },
  ];
}

export function loadSteps(hosted: HostedCluster, archive: string): Step[] {
  return [
    {
      id: 'load',
      title: 'Load the image',
      async run({ signal, waitingFor, note }) {
        waitingFor('the node to unpack it');
        for (const image of await hosted.loadImage(archive, signal)) {
          const isAlwaysPulled = image.endsWith(':latest') && !image.startsWith('localhost/');
          const advice =
            ' Pods need `imagePullPolicy: IfNotPresent` to use it, or Kubernetes pulls a :latest image again.';
          note(`Loaded ${image}.${isAlwaysPulled ? advice : ''}`);
        }
      },
    },
  ];
}
