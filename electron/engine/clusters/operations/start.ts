// Starting, stopping and loading need no Cluster API: they change nothing that it has on record.
import type { Host } from '../../platforms/platform.ts';
import type { Step } from '../../runs/run.ts';
import { Probation } from '../session/provisional-start.ts';
import { isHealthy, observedStatus } from '../summary.ts';

export async function startSteps(host: Host, hasNodes: boolean, kubeconfig: string): Promise<Step[]> {
  // Asked twice, since one slow answer on a busy machine is no reason to restart every pod.
  if (isHealthy(await observedStatus(host)) || isHealthy(await observedStatus(host))) {
    const run = (): Promise<void> => host.keep().then(() => host.repairKubeconfig(kubeconfig));
    return [{ id: 'running', title: 'Find it already running', run }];
  }
  let probation: Probation;
  return [
    {
      id: 'control-plane',
      title: 'Start the control plane',
      async run(context) {
        await host.stop();
        probation = new Probation(host, context);
        await probation.launch();
        await host.repairKubeconfig(kubeconfig);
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

export function stopSteps(host: Host): Step[] {
  return [
    {
      id: 'stop',
      title: 'Stop the cluster',
      async run({ waitingFor }) {
        waitingFor('its pods and programs to end');
        await host.stop();
      },
    },
  ];
}

export function loadSteps(host: Host, archive: string): Step[] {
  return [
    {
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
    },
  ];
}
