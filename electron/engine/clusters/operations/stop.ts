import type { Run, Step } from '../../runs/run.ts';
import { begin, existing, type RunOptions } from '../begin.ts';
import { hostOf } from '../capabilities.ts';

export async function stopCluster(name: string, options: RunOptions = {}): Promise<Run> {
  const store = await existing(name);
  return begin(store, 'stop', options, async () => {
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
