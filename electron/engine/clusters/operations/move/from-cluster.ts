// The way back from a management cluster: the same move in reverse, into an empty system.
import { rm } from 'node:fs/promises';
import { InputError } from '../../../../../shared/common/errors.ts';
import { type Cluster, isCluster } from '../../../../../shared/node/kube/cluster-api.ts';
import { identityOf, type KubeObject } from '../../../../../shared/node/kube/objects.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import { takeBackRepairs } from '../../machines/hand-over.ts';
import type { ClusterSession } from '../../session/session.ts';
import { isPaused, type MoveContext, moveRefused } from './client.ts';
import { copyInto, moveIdOf, referencesTo } from './copy.ts';
import {
  attempt,
  type ClusterMove,
  describePlace,
  identify,
  otherEnd,
  ownSystem,
  recordMovedAway,
  requirePaused,
  withGrace,
} from './ends.ts';
import { type ObjectGraph, shareOf } from './graph.ts';
import type { ClusterPlace } from './journal.ts';
import { notTakenOver } from './readiness.ts';
import { MoveSource, requireSettled } from './source.ts';

interface MoveBack extends ClusterMove {
  /** The remote controllers never reconciled the copy, so it has no status to go by. */
  neverTakenOver: boolean;
  /** Leaves the paused original where it is. */
  force: boolean;
}

function requireOurs({ store, journal, remote }: MoveBack, cluster: Cluster | undefined): Cluster {
  if (cluster && moveIdOf(cluster) === journal.entry.id) return cluster;
  throw new InputError('move-refused', `"${store.name}" is not in ${remote.server}.`, {
    remedy: `If it was moved on, name its manager with --from-kubeconfig. If it was deleted there, \`slipway cluster delete ${store.name} --force\` forgets it.`,
  });
}

export function fromClusterSteps(move: MoveBack, session: ClusterSession): Step[] {
  const { store, journal } = move;
  const ending = [switchStep(move, session), takeoverStep(move, session), session.settleStep()];
  if (journal.entry.direction === 'back' && journal.entry.stage === 'released')
    return [...session.componentSteps(), session.systemStep('build'), ...ending];

  const known = new Set(journal.entry.sent.map(identityOf));
  const namespaces = [...new Set(journal.entry.sent.flatMap(({ metadata }) => metadata.namespace ?? []))];
  let own: KubeObject[];
  let graph: ObjectGraph;
  function source(context: MoveContext): MoveSource {
    const client = otherEnd(move, context);
    return new MoveSource(client, async () => {
      const objects = await client.everything(session.management.kinds, namespaces);
      const cluster = objects.filter(isCluster).find((one) => identityOf(one) === identityOf(client.clusterRef));
      const share = shareOf(objects, requireOurs(move, cluster), known, (one) => moveIdOf(one) === journal.entry.id);
      own = share.own;
      return share.graph;
    });
  }

  return [
    ...session.componentSteps(),
    { id: 'target', title: 'Check the management cluster', run: (context) => begin(move, context) },
    session.systemStep('build'),
    {
      id: 'pause',
      title: 'Pause the cluster there',
      async run(context) {
        const from = source(context);
        await (move.neverTakenOver ? from.read() : from.settled());
        await journal.write({ stage: 'copying', taken: referencesTo(own) });
        await from.client.setPaused(true, own);
        graph = move.neverTakenOver ? await from.read() : await from.atRest();
        if (!move.neverTakenOver) requireSettled(graph);
      },
    },
    {
      id: 'copy',
      title: 'Copy its objects',
      async run(context) {
        await store.update({ submitted: true });
        await copyInto(ownSystem(session, context), graph, journal.entry.id);
        await source(context).requireUnchanged(graph);
        await journal.write({ stage: 'released', taken: referencesTo(own) });
      },
    },
    ...ending,
  ];
}

async function begin(move: MoveBack, context: StepContext): Promise<void> {
  const { store, journal, remote } = move;
  const client = otherEnd(move, context);
  const place: ClusterPlace = await identify(remote.kube, move.place, context.signal);
  const cluster = requireOurs(move, await client.cluster());
  const { direction, stage, taken = [] } = journal.entry;
  if (direction === 'back' && stage === 'copying') await client.setPaused(false, taken);
  else if (isPaused(cluster)) {
    const message = `"${store.name}" is paused in ${remote.server}, so something else may be moving it.`;
    throw moveRefused(message, 'When that is over, unpause it there and try again.');
  }
  await journal.write({ place, direction: 'back', stage: 'preparing' });
  // Deferred before the system starts, so the undo runs after the system has stopped.
  context.resources.defer(() => undo(move, context));
  await store.update({ submitted: false });
  await rm(store.system, { recursive: true, force: true });
}

async function undo(move: MoveBack, context: StepContext): Promise<void> {
  const { store, journal, place, remote } = move;
  const { stage, taken = [] } = journal.entry;
  if (stage === 'released') return;
  const unpause = (grace: MoveContext): Promise<void> => otherEnd(move, grace).setPaused(false, taken);
  if (
    stage === 'copying' &&
    !(await attempt(context, 'The cluster may be paused there until the move is resumed.', unpause))
  )
    return;
  await journal.write({ stage: 'preparing' });
  await recordMovedAway(store, describePlace(place, remote));
  context.note(`It is still managed by ${describePlace(place, remote)}.`);
}

function switchStep(move: MoveBack, session: ClusterSession): Step {
  const { journal, remote } = move;
  async function clear(context: MoveContext): Promise<void> {
    const client = otherEnd(move, context);
    await identify(remote.kube, move.place, context.signal);
    const taken = journal.entry.taken ?? [];
    const found = await Promise.all(taken.map((ref) => client.find(ref)));
    const left = found.flatMap((one, index) => (one && one.metadata.uid === taken[index]?.metadata.uid ? [one] : []));
    requirePaused(left.find(isCluster), remote.server);
    await client.remove(left);
  }
  return {
    id: 'switch',
    title: 'Switch to this workstation',
    async run(context) {
      const grace = withGrace(context);
      if (move.force) context.note(`If ${remote.server} comes back, never unpause the cluster's objects there.`);
      else await clear(grace);
      const system = ownSystem(session, grace);
      await takeBackRepairs(session.store, system.kube, grace);
      await system.setPaused(false, await system.everything(session.management.kinds));
      context.note(`The providers stay installed in ${remote.server}, with any credentials that they were given.`);
    },
  };
}

function takeoverStep({ store }: MoveBack, session: ClusterSession): Step {
  return {
    id: 'takeover',
    title: 'See the system take over',
    async run(context) {
      await ownSystem(session, context).untilCluster(notTakenOver);
      await store.update({ movedTo: undefined });
    },
  };
}
