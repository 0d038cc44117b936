import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { type DeletePreview, NO_CONTENTS } from '../../../../../shared/common/cluster-contents.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import { forgetSecrets } from '../../../credentials/index.ts';
import type { Kube } from '../../../../../shared/node/kube/client.ts';
import { platformNamed } from '../../../platforms/index.ts';
import { pollUntil } from '../../../../../shared/node/async/wait.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import { timeLimitMs } from '../../../settings/current.ts';
import { makePrivateFolder } from '../../../../../shared/node/storage/files.ts';
import { homeFolder } from '../../../paths/folders.ts';
import { type CloudPlan, managedRecord } from '../../begin.ts';
import { lookInto } from '../../inventory.ts';
import { refuseWhileManaging } from '../move/managing.ts';
import type { DeleteOptions } from '../../operations.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import {
  type Deletion,
  type DiskRules,
  keepRefusal,
  leftoversOf,
  refuseUncovered,
  reportOf,
  saveDeletion,
  unfinishedDeletion,
} from './deletion.ts';
import { deleteOrphans, finalizerWait } from './leftovers.ts';
import type { CloudManagement } from '../../session/management.ts';
import { Release } from './release.ts';
import { CloudSession } from '../../session/session.ts';
import { deletionWait } from '../../view/waits.ts';

const SWEEP_MS = 1000;
/** Kubernetes takes 6 minutes to give up on a dead node's disks. */
const LONGEST_RELEASE_MS = 600_000;

function removeStateStep(store: ClusterStore, deletion?: Deletion): Step {
  return {
    id: 'state',
    title: 'Remove its state',
    async run({ waitingFor, setResult }) {
      if (deletion) setResult({ ...reportOf(deletion) });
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

async function diskRules(
  { answers }: ClusterRecord,
  system: Kube | undefined,
  signal: AbortSignal,
): Promise<DiskRules> {
  const { sparesAttachedDisks, deletedWhole } = platformNamed(answers.platform).billing ?? {};
  return { sparesAttachedDisks, holders: (await deletedWhole?.(answers, system, signal)) ?? [] };
}

export async function previewInCloud(
  store: ClusterStore,
  record: ClusterRecord,
  signal: AbortSignal,
  choice?: Pick<DeleteOptions, 'storage' | 'shown'>,
): Promise<DeletePreview> {
  if (!record.submitted || record.phase === 'moved' || record.phase === 'moving')
    return { ...NO_CONTENTS, canKeep: true };
  const earlier = await unfinishedDeletion(store, record);
  if (earlier?.isReleased) return { ...NO_CONTENTS, staying: earlier.left, canKeep: true };
  const rules = await diskRules(record, undefined, signal);
  const contents = await lookInto(store, rules.holders, signal);
  if (choice) refuseUncovered(store.name, contents, rules, choice.storage, choice.shown);
  return { ...contents, canKeep: !keepRefusal(contents, rules) };
}

async function decide(store: ClusterStore, record: ClusterRecord, options: DeleteOptions): Promise<Deletion> {
  const earlier = await unfinishedDeletion(store, record);
  if (earlier && (options.isResumed || earlier.isReleased || !record.submitted)) return earlier;
  const { storage, signal = new AbortController().signal } = options;
  const contents = await previewInCloud(store, record, signal, options);
  const { volumes: covered, unchecked } = contents;
  const left = unchecked && earlier ? earlier.left : leftoversOf(contents, storage);
  return { storage, covered, left, unchecked, isReleased: false };
}

function releaseStep(session: CloudSession, record: ClusterRecord, deletion: Deletion, timeoutMs: number): Step {
  const { store } = session;
  return {
    id: 'release',
    title: 'Release its load balancers and volumes',
    async run(context) {
      const { management } = session;
      const rules = await management.retryTransient('the provider’s objects', (signal) =>
        diskRules(record, management.client, signal),
      );
      const release = new Release(
        context,
        store,
        rules,
        deletion,
        Math.min(Math.ceil(timeoutMs / 4), LONGEST_RELEASE_MS),
      );
      const contents = await release.check().catch(async (error: unknown) => {
        // Nothing has been deleted, so the cluster stays of use.
        if (error instanceof InputError) await store.update({ phase: record.phase });
        throw error;
      });
      await release.carryOut(contents);
    },
  };
}

export async function deletePlan(store: ClusterStore, options: DeleteOptions): Promise<CloudPlan | Step[]> {
  const record = await managedRecord(store, 'creating', 'scaling', 'upgrading', 'deleting');
  if (record.endpoint && record.phase !== 'deleting') await refuseWhileManaging(store.name, record.endpoint);
  // Before the phase changes, so that a missing choice or missing secrets change nothing.
  const deletion = await decide(store, record, options);
  const session = record.submitted ? await CloudSession.open(store, record, options) : undefined;
  await saveDeletion(store, deletion);
  await store.update({ phase: 'deleting' });
  if (!session) return [removeStateStep(store, deletion)];
  const timeoutMs = options.timeoutMs ?? timeLimitMs('cloud-timeout');
  const deleteCluster: Step = {
    id: 'cluster',
    title: 'Delete the machines and the infrastructure',
    async run(context) {
      const { management } = session;
      const { cluster } = management.view;
      if (cluster?.spec.paused) await management.change(cluster, { spec: { paused: false } });
      if (cluster)
        await management.retryTransient('the deletion to be accepted', (signal) =>
          management.client.delete(cluster, signal),
        );
      await untilGone(management, context);
    },
  };
  return session.plan([
    ...session.startSteps('delete'),
    ...(deletion.isReleased ? [] : [releaseStep(session, record, deletion, timeoutMs)]),
    deleteCluster,
    session.finishStep({ submitted: false }),
    removeStateStep(store, deletion),
  ]);
}

/** Passes Cluster API over. The state of a cluster that may still be in its cloud is set aside, and never removed. */
export async function forcedSteps(store: ClusterStore, { abandon, storage }: DeleteOptions): Promise<Step[]> {
  const record = await store.record().catch(() => undefined);
  const isMoved = record?.phase === 'moved';
  if (record && !record.submitted && !isMoved && record.phase !== 'moving') return [removeStateStep(store)];
  if (storage === 'destroy') {
    throw new InputError('usage', `Forgetting "${store.name}" destroys none of its volumes.`, {
      remedy: 'Leave out --destroy-storage, or else --force and --abandon.',
    });
  }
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
