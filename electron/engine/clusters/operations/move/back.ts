// Works out what "back" means from how far the move got.
import { messageOf, SlipwayError } from '../../../../../shared/common/errors.ts';
import type { MoveDestination } from '../../../../../shared/common/requests.ts';
import type { Step } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { ClusterRecord, ClusterStore } from '../../store.ts';
import { isPaused, MoveClient, type MoveContext } from './client.ts';
import { moveIdOf, removeCopies } from './copy.ts';
import { removeFiles } from './directory.ts';
import { clusterPlace, connectPlace, identify, requirePaused } from './ends.ts';
import { fromClusterSteps } from './from-cluster.ts';
import type { ClusterPlace, Journal } from './journal.ts';
import { MoveOut } from './leave.ts';

const LOOK_MS = 15_000;

type Back = Omit<Extract<MoveDestination, { to: 'back' }>, 'to'>;

/**
 * Goes back to the paused original, which the workstation keeps until the target has taken over.
 * `withdraw` clears the target, or says what is left there.
 */
function abandonSteps(
  session: ClusterSession,
  journal: Journal,
  withdraw: (context: MoveContext) => Promise<void>,
): Step[] {
  const moveOut = new MoveOut(session, journal, withdraw);
  return [
    { id: 'withdraw', title: 'Clear the other end', run: withdraw },
    ...session.startSteps('build'),
    { id: 'switch', title: 'Manage it here again', run: (context) => moveOut.unpause(context) },
    session.finishStep({ phase: 'created', movedTo: undefined }),
  ];
}

export async function backSteps(
  store: ClusterStore,
  { phase }: ClusterRecord,
  session: ClusterSession,
  journal: Journal,
  { kubeconfig, context: contextName, force = false }: Back,
): Promise<Step[]> {
  const { direction, stage, sent, id } = journal.entry;
  const place = kubeconfig ? await clusterPlace(kubeconfig, contextName) : journal.entry.place;
  const abandon = (withdraw: (context: MoveContext) => Promise<void> | void): Step[] =>
    abandonSteps(session, journal, async (context) => withdraw(context));

  if (place.kind === 'directory') {
    if (stage !== 'released') return abandon(() => removeFiles(place.directory, sent));
    return abandon(({ note }) =>
      note(`Delete ${place.directory}: it holds Secrets, and importing it now would make a second manager.`),
    );
  }
  const reverse = async (): Promise<Step[]> => {
    const neverTakenOver = phase === 'moving' && direction === 'out';
    return fromClusterSteps(
      { store, journal, place, remote: await connectPlace(store, place), neverTakenOver, force },
      session,
    );
  };
  if (phase === 'moved' || direction === 'back') return reverse();
  if (stage === 'preparing') return abandon(({ note }) => note('Any providers that were installed there stay.'));

  const seen = await look(store, place, id).catch(
    (error: unknown) => ({ state: 'unknown', why: messageOf(error) }) as const,
  );
  if (stage === 'released' && seen.state === 'running') return reverse();
  if (stage === 'released' && seen.state !== 'paused' && !force) {
    throw new SlipwayError('manager-unknown', `The other cluster may be managing "${store.name}". ${seen.why}`, {
      remedy: 'Try again when it answers. If you are sure that nothing manages the cluster or ever will, add --force.',
    });
  }
  if (seen.state === 'unknown')
    return abandon(({ note }) =>
      note(
        `Copies may be left in the other cluster. Never unpause or delete them while its providers run. ${seen.why}`,
      ),
    );
  return abandon(async (context) => {
    const target = new MoveClient((await connectPlace(store, place)).kube, store.name, context);
    if (seen.state !== 'gone') requirePaused(await target.cluster(), target.kube.server);
    await journal.write({ stage: 'copying' });
    await removeCopies(target, sent, id);
  });
}

async function look(
  store: ClusterStore,
  place: ClusterPlace,
  id: string,
): Promise<{ state: 'paused' | 'running' | 'gone'; why?: string }> {
  const signal = AbortSignal.timeout(LOOK_MS);
  const { kube } = await connectPlace(store, place);
  await identify(kube, place, signal);
  const quiet = (): void => undefined;
  const copy = await new MoveClient(kube, store.name, { signal, waitingFor: quiet, note: quiet, log: quiet }).cluster();
  if (!copy || moveIdOf(copy) !== id) return { state: 'gone', why: `Its copy has left ${kube.server}.` };
  return { state: isPaused(copy) ? 'paused' : 'running' };
}
