// The two ends of a move, and the clean-up that outlasts a cancel.
import { rm } from 'node:fs/promises';
import { messageOf, SlipwayError } from '../../../../../shared/common/errors.ts';
import type { Cluster } from '../../../../../shared/node/kube/cluster-api.ts';
import type { ConnectedTarget } from '../../target.ts';
import type { StepContext } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import type { ClusterStore } from '../../store.ts';
import type { ClusterPlace, Journal } from './journal.ts';
import { isPaused, MoveClient, type MoveContext } from './client.ts';

const GRACE_MS = 20_000;

/** A move to a management cluster, or back from one. */
export interface ClusterMove {
  store: ClusterStore;
  journal: Journal;
  place: ClusterPlace;
  remote: ConnectedTarget;
}

export function otherEnd({ store, remote }: ClusterMove, context: MoveContext): MoveClient {
  return new MoveClient(remote.kube, store.name, context);
}

export function ownSystem(session: ClusterSession, context: MoveContext): MoveClient {
  return new MoveClient(session.management.client, session.store.name, context);
}

/** The session's steps, split so that a check can come after the components and before any controller runs. */
export function startOf(
  session: ClusterSession,
): Record<'components' | 'system', ReturnType<ClusterSession['startSteps']>> {
  const steps = session.startSteps('build');
  return {
    components: steps.filter(({ id }) => id === 'components'),
    system: steps.filter(({ id }) => id !== 'components'),
  };
}

/** For work that must not be left half done: after a cancel or a failure, it goes on while the server keeps answering. */
export function withGrace(context: MoveContext): MoveContext {
  const over = new AbortController();
  let silence: NodeJS.Timeout | undefined;
  const start = (): void => {
    silence = setTimeout(() => over.abort(new Error('It did not answer in time.')), GRACE_MS).unref();
  };
  if (context.signal.aborted) start();
  else context.signal.addEventListener('abort', start, { once: true });
  return { ...context, signal: over.signal, onAnswer: () => void silence?.refresh() };
}

/** Returns whether `work` succeeded. If not, the user gets a note with `otherwise` and the cause. */
export async function attempt(
  context: StepContext,
  otherwise: string,
  work: (context: MoveContext) => Promise<void>,
): Promise<boolean> {
  try {
    await work(withGrace(context));
    return true;
  } catch (error) {
    context.note(`${otherwise} ${messageOf(error)}`);
    return false;
  }
}

export function requirePaused(cluster: Cluster | undefined, server: string): void {
  if (!cluster || isPaused(cluster)) return;
  throw new SlipwayError(
    'two-managers',
    `Someone has unpaused this cluster's copy in ${server} in the middle of the move.`,
    {
      remedy: 'Set spec.paused to true on the Cluster there, then try again.',
    },
  );
}

/** From here on, the workstation holds nothing that could manage the cluster. */
export async function recordMovedAway(store: ClusterStore, movedTo: string): Promise<void> {
  await store.update({ phase: 'moved', movedTo, submitted: false });
  await rm(store.system, { recursive: true, force: true });
}
