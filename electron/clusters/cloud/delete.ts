import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../shared/errors.ts';
import { forgetSecrets } from '../../credentials/index.ts';
import { pollUntil } from '../../process/wait.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { makePrivateFolder } from '../../storage/files.ts';
import { homeFolder } from '../../storage/folders.ts';
import { type CloudPlan, managedRecord, type RunOptions } from '../begin.ts';
import { refuseWhileManaging } from '../move/managing.ts';
import type { ClusterStore } from '../store.ts';
import { deleteOrphans, finalizerWait } from './leftovers.ts';
import type { CloudManagement } from './management.ts';
import { CloudSession } from './session.ts';
import { deletionWait } from './waits.ts';

const SWEEP_MS = 1000;

function removeStateStep(store: ClusterStore): Step {
  return {
    id: 'state',
    title: 'Remove its state',
    async run({ waitingFor }) {
      waitingFor('its secrets and files to be removed');
      await forgetSecrets(store);
      await store.remove();
    },
  };
}

async function untilGone(management: CloudManagement, { signal, waitingFor }: StepContext): Promise<void> {
  const isGone = async (): Promise<boolean> => {
    await deleteOrphans(management, signal);
    const wait = deletionWait(management.view) ?? (await finalizerWait(management, signal));
    if (wait) waitingFor(wait);
    return !wait;
  };
  await pollUntil(isGone, signal, SWEEP_MS);
}

export async function deletePlan(store: ClusterStore, options: RunOptions): Promise<CloudPlan | Step[]> {
  const record = await managedRecord(store, 'creating', 'scaling', 'upgrading', 'deleting');
  if (record.endpoint && record.phase !== 'deleting') await refuseWhileManaging(store.name, record.endpoint);
  // Before the phase changes, so that missing secrets change nothing.
  const session = record.submitted ? await CloudSession.open(store, record, options) : undefined;
  await store.update({ phase: 'deleting' });
  if (!session) return [removeStateStep(store)];
  const deleteCluster: Step = {
    id: 'cluster',
    title: 'Delete the machines and the infrastructure',
    async run(context) {
      const { management } = session;
      const { cluster } = management.view;
      if (cluster?.spec.paused) await management.change(cluster, { spec: { paused: false } });
      if (cluster)
        await management.patiently('the deletion to be accepted', (signal) =>
          management.client.delete(cluster, signal),
        );
      await untilGone(management, context);
    },
  };
  return session.plan([
    ...session.startSteps('delete'),
    deleteCluster,
    session.finishStep({ submitted: false }),
    removeStateStep(store),
  ]);
}

/** Passes Cluster API over. The state of a cluster that may still be in its cloud is set aside, and never removed. */
export async function forcedSteps(store: ClusterStore, abandon = false): Promise<Step[]> {
  const record = await store.record().catch(() => undefined);
  const isMoved = record?.phase === 'moved';
  if (record && !record.submitted && !isMoved && record.phase !== 'moving') return [removeStateStep(store)];
  if (!abandon && !isMoved) {
    throw new InputError(
      'may-cost',
      `"${store.name}" may still have machines in its cloud, and only its state here can delete them.`,
      {
        remedy:
          'Delete it without --force. If that cannot work, --abandon sets its state aside, and you remove the rest in the cloud by hand.',
      },
    );
  }
  const aside = join(homeFolder(), 'abandoned');
  const folder = join(aside, `${store.name}-${new Date().toISOString().replaceAll(/[-:]|\.\d+/g, '')}`);
  const setAside: Step = {
    id: 'state',
    title: 'Set its state aside',
    async run({ note, setResult }) {
      await makePrivateFolder(aside);
      await rename(store.folder, folder);
      setResult({ setAside: folder });
      note(`Nothing was deleted in the cloud: whatever "${store.name}" has there still runs, and still costs money.`);
      note(`Its state, with its keys, is in ${folder}. Moving that back to ${store.folder} brings it back.`);
    },
  };
  return [setAside];
}
