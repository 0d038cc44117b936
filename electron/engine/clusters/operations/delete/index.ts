import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type DeletionReport,
  describeVolume,
  type VolumeChoice,
} from '../../../../../shared/common/cluster-contents.ts';
import { InputError } from '../../../../../shared/common/errors.ts';
import { UNFINISHED } from '../../../../../shared/common/operations.ts';
import type { RequestFor } from '../../../../../shared/common/requests.ts';
import { ignoreStatus } from '../../../../../shared/node/kube/client.ts';
import { makePrivateFolder } from '../../../../../shared/node/storage/files.ts';
import { forgetSecrets } from '../../../credentials/index.ts';
import { homeFolder } from '../../../paths/folders.ts';
import { findPlatform, platformNamed, PLATFORMS } from '../../../platforms/index.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import type { Step } from '../../../runs/run.ts';
import { timeLimitMs } from '../../../settings/current.ts';
import { type ClusterWork, existing, managedRecord, planOnCluster, type Resume } from '../../plan.ts';
import { mayBeBilled } from '../../capabilities.ts';
import { alignObjects } from '../../in-place/objects.ts';
import { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import { deletionWait } from '../../view/waits.ts';
import { refuseWhileManaging } from '../move/managing.ts';
import { cleanHostsStep } from './clean-hosts.ts';
import { type Deletion, leftoversOf, reportOf, saveDeletion, unfinishedDeletion } from './deletion.ts';
import { releaseEndpoint, untilMachinesGone } from './leftovers.ts';
import { hostContents, previewRelease, refuseKeepingOnHost } from './preview.ts';
import { releaseStep } from './release.ts';

const DELETABLE = UNFINISHED.flatMap(({ phase, isDeletable }) => (isDeletable ? [phase] : []));

/** `isResumed`: it carries on with the choice that the unfinished delete was given. */
type DeleteOptions = PlanOptions & Partial<RequestFor<'delete'>> & { isResumed?: boolean };

function removeStateStep(store: ClusterStore, deletion?: Deletion): Step {
  return {
    id: 'state',
    title: 'Remove its state',
    async run({ signal, waitingFor, setResult }) {
      if (deletion) setResult({ ...reportOf(deletion) });
      waitingFor('its secrets and files to be removed');
      for (const platform of PLATFORMS) await platform.sweep?.(store.folder, signal);
      await forgetSecrets(store);
      await store.remove();
    },
  };
}

/** A host's volumes go with it, so there is no choice to make about them. */
function listVolumesStep(store: ClusterStore, record: ClusterRecord): Step {
  return {
    id: 'volumes',
    title: 'List its volumes',
    async run({ signal, note, setResult }) {
      const { volumes } = await hostContents(store, record, signal);
      for (const volume of volumes) note(`Destroying the volume ${describeVolume(volume)}.`);
      setResult({ destroyed: volumes, left: [] } satisfies DeletionReport);
    },
  };
}

async function decide(store: ClusterStore, record: ClusterRecord, options: DeleteOptions): Promise<Deletion> {
  const earlier = await unfinishedDeletion(store, record);
  // On the user's own hosts the volumes go one host at a time, so a change of mind could only be half honoured.
  if (earlier?.isReleased && earlier.hostFolder && options.storage && options.storage !== (earlier.storage ?? 'keep')) {
    throw new InputError(
      'cannot-keep',
      `The delete of "${store.name}" has begun, and is to ${earlier.storage ?? 'keep'} its volumes.`,
      {
        remedy: `\`slipway cluster resume ${store.name}\` finishes it that way. Nothing was changed.`,
      },
    );
  }
  if (earlier && (options.isResumed || earlier.isReleased || !record.submitted)) return earlier;
  const { storage, signal = new AbortController().signal } = options;
  const contents = await previewRelease(store, record, signal, options);
  const { volumes: covered, unchecked, hostFolder } = contents;
  const left = unchecked && earlier ? earlier.left : leftoversOf(contents, storage);
  return { storage, covered, left, unchecked, hostFolder, isReleased: false };
}

/** The provider keeps a host's volumes unless told otherwise, as an earlier scale may have told it for some machines. */
async function tellFleet({ platform, management }: ClusterSession, storage: VolumeChoice | undefined): Promise<void> {
  const fleet = await platform.machines?.fleet?.();
  if (!fleet) return;
  const patch = { metadata: { annotations: { [fleet.destroyStorage]: storage === 'destroy' ? 'true' : null } } };
  for (const object of management.view.provided.filter(({ metadata }) => !metadata.deletionTimestamp))
    await management.change(object, patch).catch(ignoreStatus(404));
}

function deleteSteps(session: ClusterSession, storage: VolumeChoice | undefined): Step[] {
  const { machines } = session.platform;
  const finish = session.finishStep({ submitted: false });
  const deletion: Step = {
    id: 'cluster',
    title: machines ? 'Delete the machines and the infrastructure' : 'Delete the cluster',
    async run(context) {
      const { management } = session;
      const { cluster } = management.view;
      await tellFleet(session, storage);
      // An unfinished upgrade may have left the objects half changed.
      if (cluster?.spec.paused && machines?.inPlace) await alignObjects(management);
      if (cluster?.spec.paused) await management.change(cluster, { spec: { paused: false } });
      if (cluster)
        await management.retryTransient('the deletion to be accepted', (signal) =>
          management.client.delete(cluster, signal),
        );
      if (machines) {
        await untilMachinesGone(management, context);
        return releaseEndpoint(session, cluster?.spec.controlPlaneEndpoint?.host, context);
      }
      await management.until(deletionWait);
      // Step ids are public, and this delete has no `finish` among them.
      await finish.run(context);
    },
  };
  return machines ? [deletion, finish] : [deletion];
}

async function deleteWork(store: ClusterStore, options: DeleteOptions): Promise<ClusterWork> {
  const record = await managedRecord(store, ...DELETABLE);
  const { host, timeLimit } = findPlatform(record.answers.platform) ?? {};
  if (host) refuseKeepingOnHost(store.name, options.storage);
  if (host || (record.endpoint && record.phase !== 'deleting')) await refuseWhileManaging(store.name, record.endpoint);
  const deletion = host ? undefined : await decide(store, record, options);
  const volumes = host ? [listVolumesStep(store, record)] : [];
  const state = removeStateStep(store, deletion);
  async function prepare(): Promise<void> {
    if (deletion) await saveDeletion(store, deletion);
    await store.update({ phase: 'deleting' });
  }
  if (!record.submitted) return { steps: [...volumes, state], prepare };
  const session = await ClusterSession.open(store, record, options);
  const timeoutMs = options.timeoutMs ?? timeLimitMs(timeLimit);
  const release = deletion && !deletion.isReleased ? [releaseStep(session, record, deletion, timeoutMs)] : [];
  const steps = [
    ...volumes,
    ...session.startSteps('delete'),
    ...release,
    ...deleteSteps(session, deletion?.storage),
    state,
  ];
  return { ...session.work(steps), prepare };
}

/** Bypasses Cluster API. The state of a cluster that may still cost money is set aside, and never removed. */
async function forcedWork(store: ClusterStore, { abandon, storage }: DeleteOptions): Promise<ClusterWork> {
  await store.mustExist();
  const record = await store.record().catch(() => undefined);
  const fleet = record && (await findPlatform(record.answers.platform)?.machines?.fleet?.());
  if (fleet && record.submitted && !abandon) {
    const prepare = (): Promise<void> => store.update({ phase: 'deleting' }).catch(() => undefined);
    const steps = [cleanHostsStep(fleet, record, storage !== 'destroy'), removeStateStep(store)];
    return { steps, prepare, answers: record.answers };
  }
  if (!fleet && !(await mayBeBilled(store))) {
    const host = record && platformNamed(record.answers.platform).host;
    if (host || !record) refuseKeepingOnHost(store.name, storage);
    const volumes = host ? [listVolumesStep(store, record)] : [];
    const prepare = (): Promise<void> => store.update({ phase: 'deleting', submitted: false }).catch(() => undefined);
    return { steps: [...volumes, removeStateStep(store)], prepare };
  }
  const isMoved = record?.phase === 'moved';
  if (record && !record.submitted && !isMoved && record.phase !== 'moving') return { steps: [removeStateStep(store)] };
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
      note(
        fleet
          ? `No host was changed: "${store.name}" still runs on them.`
          : `Nothing was deleted in the cloud: whatever "${store.name}" has there still runs, and still costs money.`,
      );
      note(`Its state, with its keys, is in ${folder}. Moving that back to ${store.folder} brings it back.`);
    },
  };
  return { steps: [setAside] };
}

export async function planDelete(request: RequestFor<'delete'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(request.name);
  const workOf = request.force || request.abandon ? forcedWork : deleteWork;
  return planOnCluster(store, 'delete', options, () => workOf(store, { ...options, ...request }));
}

export const resumeDelete: Resume = (store, _record, options) => deleteWork(store, { ...options, isResumed: true });
