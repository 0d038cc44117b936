import { type DeletionReport, volumeInWords } from '../../../shared/common/cluster-contents.ts';
import { PLATFORMS } from '../platforms/index.ts';
import type { Step } from '../runs/run.ts';
import { localContents } from './operations/delete/preview.ts';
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

function nameVolumesStep(store: ClusterStore, record: ClusterRecord): Step {
  return {
    id: 'volumes',
    title: 'List its volumes',
    async run({ signal, note, setResult }) {
      const { volumes } = await localContents(store, record, signal);
      for (const volume of volumes) note(`Destroying the volume ${volumeInWords(volume)}.`);
      setResult({ destroyed: volumes, left: [] } satisfies DeletionReport);
    },
  };
}

/** When forced, Cluster API is passed over, and only what is on this machine goes. */
export function deleteSteps(store: ClusterStore, record: ClusterRecord | undefined, isForced = false): Step[] {
  const removeState: Step = {
    id: 'state',
    title: 'Remove its state',
    async run({ signal, waitingFor }) {
      waitingFor('its files to be removed');
      for (const platform of PLATFORMS) await platform.sweep?.(store.folder, signal);
      await store.remove();
    },
  };
  if (!record) return [removeState];
  const throughApi = record.submitted && !isForced ? throughClusterApi(store, record) : [];
  return [nameVolumesStep(store, record), ...throughApi, removeState];
}
