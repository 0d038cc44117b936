import { PLATFORMS } from '../platforms/index.ts';
import type { Step } from '../runs/run.ts';
import { Management } from './management.ts';
import type { ClusterRecord, ClusterStore } from './store.ts';

function throughClusterApi(store: ClusterStore, { answers }: ClusterRecord): Step[] {
  let management: Management;
  return [
    {
      id: 'system',
      title: 'Start Cluster API',
      async run(context) {
        management = await Management.start(context, store, answers, 'delete');
      },
    },
    {
      id: 'cluster',
      title: 'Delete the cluster',
      async run(context) {
        await management.deleteCluster();
        await store.update({ submitted: false });
        context.waitingFor('Cluster API to stop');
        await management.stop();
      },
    },
  ];
}

/** Without a record, Cluster API is passed over, and only what is on this machine goes. */
export function deleteSteps(store: ClusterStore, record: ClusterRecord | undefined): Step[] {
  const removeState: Step = {
    id: 'state',
    title: 'Remove its state',
    async run({ signal, waitingFor }) {
      waitingFor('its files to be removed');
      for (const platform of PLATFORMS) await platform.sweep?.(store.folder, signal);
      await store.remove();
    },
  };
  return [...(record?.submitted ? throughClusterApi(store, record) : []), removeState];
}
