// A move to a management cluster, which may be the cluster itself.
import { messageOf, SlipwayError } from '../../../../../shared/common/errors.ts';
import { KubeError } from '../../../../../shared/node/kube/client.ts';
import type { Step, StepContext } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import { isPaused } from './client.ts';
import { copyInto, moveIdOf, nameTaken, removeCopies, sharedWith } from './copy.ts';
import {
  type ClusterMove,
  describePlace,
  identify,
  otherEnd,
  recordMovedAway,
  requirePaused,
  withGrace,
} from './ends.ts';
import { type ObjectGraph, titleOf } from './graph.ts';
import { awaitProviders, installProviders } from './install/install.ts';
import { type ProviderRelease, providersFor } from './install/providers.ts';
import { type MissingProvider, missingProviders } from './install/survey.ts';
import type { ClusterPlace } from './journal.ts';
import { MoveOut } from './leave.ts';
import { notTakenOver } from './readiness.ts';

export function toClusterSteps(move: ClusterMove, session: ClusterSession): Step[] {
  const { journal, remote } = move;
  const { id } = journal.entry;
  const moveOut = new MoveOut(session, journal, (context) =>
    removeCopies(otherEnd(move, context), journal.entry.sent, id),
  );
  let place: ClusterPlace;
  let providers: ProviderRelease[];
  let missing: MissingProvider[];
  let graph: ObjectGraph;

  return [
    ...session.componentSteps(),
    {
      id: 'target',
      title: 'Check the management cluster',
      async run(context) {
        const target = otherEnd(move, context);
        context.waitingFor(`${remote.server} to answer`);
        place = await identify(remote.kube, move.place, context.signal);
        const there = await target.cluster();
        if (there && moveIdOf(there) !== id) throw nameTaken(there, remote.server);
        requirePaused(there, remote.server);
        providers = await providersFor(session.answers, context.signal, !move.place.kubeconfig);
        missing = await missingProviders(target, providers);
      },
    },
    session.systemStep('build'),
    moveOut.settleStep(async (settled, context) => void (await sharedWith(otherEnd(move, context), settled, id))),
    {
      id: 'providers',
      title: 'Set up the providers there',
      async run(context) {
        const target = otherEnd(move, context);
        await journal.write({ place });
        await installProviders(target, missing, remote);
        const infrastructure = providers.at(-1)?.label;
        if (!move.place.uid && !missing.some(({ label }) => label === infrastructure))
          context.note(
            `${infrastructure} is already there. Any credentials of its own must be for this cluster's account.`,
          );
        await awaitProviders(target, providers);
      },
    },
    {
      id: 'pause',
      title: 'Pause the cluster',
      run: async (context) => void (graph = await moveOut.pause(context, remote.localCluster !== undefined)),
    },
    {
      id: 'copy',
      title: 'Copy its objects',
      async run(context) {
        const target = otherEnd(move, context);
        const shared = await sharedWith(target, graph, id);
        await moveOut.announce(graph);
        await copyInto(target, graph, id, shared);
        await moveOut.source(context).requireUnchanged(graph);
        for (const object of shared.keys()) context.note(`It shares the ${titleOf(object)} that was already there.`);
      },
    },
    {
      id: 'switch',
      title: 'Switch to the new manager',
      async run(context) {
        await journal.write({ stage: 'released' });
        await activate(move, context);
        context.waitingFor('Cluster API to stop');
        await session.management.stop();
      },
    },
    takeoverStep(move),
  ];
}

/** What is left once the cluster is released. The system is not started again. */
export function releasedSteps(move: ClusterMove): Step[] {
  const activation: Step = {
    id: 'switch',
    title: 'Switch to the new manager',
    async run(context) {
      const { store, journal, remote } = move;
      await identify(remote.kube, move.place, context.signal);
      const copy = await otherEnd(move, context).cluster();
      if (!copy || moveIdOf(copy) !== journal.entry.id) {
        throw new SlipwayError('copy-gone', `The cluster is no longer in ${remote.server}.`, {
          remedy: `If nothing else manages it, \`slipway cluster move ${store.name} --back --force\` manages it here again.`,
        });
      }
      await activate(move, context);
    },
  };
  return [activation, takeoverStep(move)];
}

/** Both ends are paused now, so a cancel must wait for this. */
async function activate(move: ClusterMove, context: StepContext): Promise<void> {
  const target = otherEnd(move, withGrace(context));
  try {
    await target.setPaused(false, move.journal.entry.sent);
  } catch (error) {
    // Only after a plain refusal is it certain that the copy will not start.
    const copy = error instanceof KubeError ? await target.cluster().catch(() => undefined) : undefined;
    if (copy && isPaused(copy)) await move.journal.write({ stage: 'copying' });
    else
      context.note(
        `The cluster may be paused at both ends until the move is resumed or taken back. ${messageOf(error)}`,
      );
    throw error;
  }
}

function takeoverStep(move: ClusterMove): Step {
  return {
    id: 'takeover',
    title: 'See the new manager take over',
    async run(context) {
      const { store, place, remote } = move;
      await otherEnd(move, context).untilCluster(notTakenOver);
      await recordMovedAway(store, describePlace(place, remote));
      if (remote.localCluster)
        context.note(
          `Nothing reconciles it while "${remote.localCluster}" is stopped. Take it back before you delete "${remote.localCluster}".`,
        );
    },
  };
}
