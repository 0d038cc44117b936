import type { RequestFor } from '../../../../shared/common/requests.ts';
import type { Plan, PlanOptions } from '../../runs/plan.ts';
import type { Step } from '../../runs/run.ts';
import { existing, planOnCluster } from '../plan.ts';
import { hostOf } from '../capabilities.ts';

export async function planStop({ name }: RequestFor<'stop'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(name);
  return planOnCluster(store, 'stop', options, async () => {
    const host = hostOf(store, await store.record());
    const stop: Step = {
      id: 'stop',
      title: 'Stop the cluster',
      async run({ waitingFor }) {
        waitingFor('its pods and programs to end');
        await host.stop();
      },
    };
    return { steps: [stop] };
  });
}
