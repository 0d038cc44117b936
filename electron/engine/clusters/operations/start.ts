// Starting, like stopping and loading, needs no Cluster API: it changes nothing that Cluster API has on record.
import type { RequestFor } from '../../../../shared/common/requests.ts';
import type { Host } from '../../platforms/platform.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { existing, finishedRecord, planOnCluster } from '../plan.ts';
import { hostOf } from '../capabilities.ts';
import { ProvisionalStart } from '../session/provisional-start.ts';
import { isHealthy, observedStatus } from '../summary.ts';

async function startSteps(host: Host, hasNodes: boolean, kubeconfig: string): Promise<Step[]> {
  // Asked twice, since one slow answer on a busy machine is no reason to restart every pod.
  if (isHealthy(await observedStatus(host)) || isHealthy(await observedStatus(host))) {
    const run = (): Promise<void> => host.keep().then(() => host.repairKubeconfig(kubeconfig));
    return [{ id: 'running', title: 'Find it already running', run }];
  }
  let start: ProvisionalStart;
  return [
    {
      id: 'control-plane',
      title: 'Start the control plane',
      async run(context) {
        await host.stop();
        start = new ProvisionalStart(host, context);
        await start.launch();
        await host.repairKubeconfig(kubeconfig);
        await start.until('answering');
      },
    },
    {
      id: 'nodes',
      title: hasNodes ? 'Bring up the node and DNS' : 'Bring up the controllers',
      async run() {
        await start.until('ready');
        await start.commit();
      },
    },
  ];
}

export async function planStart({ name }: RequestFor<'start'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(name);
  return planOnCluster(store, 'start', options, async () => {
    const record = await finishedRecord(store);
    return { steps: await startSteps(hostOf(store, record), record.answers.workers > 0, store.kubeconfig) };
  });
}
