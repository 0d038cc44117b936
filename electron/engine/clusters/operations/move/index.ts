// Handing a cluster's management over, and taking it back. docs/platforms/move-and-backup.md has the stages.
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { InputError } from '../../../../../shared/common/errors.ts';
import type { MoveDestination, RequestFor } from '../../../../../shared/common/requests.ts';
import { platformNamed } from '../../../platforms/index.ts';
import type { Plan, PlanOptions } from '../../../runs/plan.ts';
import type { Step } from '../../../runs/run.ts';
import { existing, managedRecord, planOnCluster, type Resume } from '../../plan.ts';
import { ClusterSession } from '../../session/session.ts';
import type { ClusterStore } from '../../store.ts';
import { backSteps } from './back.ts';
import { moveRefused } from './client.ts';
import { requireEmpty } from './directory.ts';
import { clusterPlace, connectPlace } from './ends.ts';
import { Journal, type Place } from './journal.ts';
import { releasedSteps, toClusterSteps } from './to-cluster.ts';
import { toDirectorySteps } from './to-directory.ts';

async function placeOf(destination: Exclude<MoveDestination, { to: 'back' }>): Promise<Place> {
  if (destination.to === 'self') return { kind: 'cluster' };
  if (destination.to === 'target') {
    const { target } = destination;
    if ('cluster' in target) return clusterPlace((await existing(target.cluster)).kubeconfig, undefined);
    return clusterPlace(target.kubeconfig, target.context);
  }
  const directory = resolve(destination.directory);
  await requireEmpty(directory);
  return { kind: 'directory', directory };
}

async function outwardSteps(store: ClusterStore, session: ClusterSession, journal: Journal): Promise<Step[]> {
  const { place } = journal.entry;
  if (place.kind === 'directory') return toDirectorySteps(session, journal, place.directory);
  return toClusterSteps({ store, journal, place, remote: await connectPlace(store, place) }, session);
}

export async function planMove({ name, destination }: RequestFor<'move'>, options: PlanOptions): Promise<Plan> {
  const store = await existing(name);
  return planOnCluster(store, 'move', options, async () => {
    const record = await store.record();
    if (platformNamed(record.answers.platform).machines?.fleet) {
      throw moveRefused(
        `"${name}" cannot be moved: its provider reaches the hosts with this workstation’s ssh, keys and known_hosts, which another manager would not have.`,
        `To manage it from another workstation, use \`slipway cluster backup ${name}\` here and \`slipway cluster restore\` there. Nothing was changed.`,
      );
    }
    if (destination.to === 'back') {
      if (record.phase !== 'moved' && record.phase !== 'moving')
        throw new InputError('not-moved', `"${name}" has not been moved.`, {
          remedy: 'This workstation manages it already.',
        });
      const session = await ClusterSession.open(store, record, options, 'machines');
      return session.work(await backSteps(store, record, session, await Journal.read(store), destination));
    }
    const obstacle = platformNamed(record.answers.platform).account?.whyUnmovable?.(record.answers);
    if (obstacle) throw moveRefused(obstacle.message, obstacle.remedy);
    const session = await ClusterSession.open(store, await managedRecord(store), options, 'machines');
    const place = await placeOf(destination);
    const journal = new Journal(store, { id: randomUUID(), place, direction: 'out', stage: 'preparing', sent: [] });
    return session.work(await outwardSteps(store, session, journal));
  });
}

export const resumeMove: Resume = async (store, record, options) => {
  const journal = await Journal.read(store);
  const { place, direction, stage } = journal.entry;
  const session = await ClusterSession.open(store, record, options, 'machines');
  if (direction === 'back') return session.work(await backSteps(store, record, session, journal, {}));
  if (place.kind === 'cluster' && stage === 'released')
    return session.work(releasedSteps({ store, journal, place, remote: await connectPlace(store, place) }));
  return session.work(await outwardSteps(store, session, journal));
};
