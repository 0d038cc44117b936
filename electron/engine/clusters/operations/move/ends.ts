// The two ends of a move, and the clean-up that outlasts a cancel.
import { resolve } from 'node:path';
import type { Kube } from '../../../../../shared/node/kube/client.ts';
import { listContexts } from '../../../../../shared/node/kube/load-kubeconfig.ts';
import { NAMESPACE, reference } from '../../../../../shared/node/kube/objects.ts';
import { type ConnectedTarget, connectTarget } from '../../target.ts';
import type { ClusterStore } from '../../store.ts';
import type { ClusterPlace, Journal } from './journal.ts';
import { describeLocalManager, describeManager } from './managing.ts';
import { rm } from 'node:fs/promises';
import { messageOf, SlipwayError } from '../../../../../shared/common/errors.ts';
import type { Cluster } from '../../../../../shared/node/kube/cluster-api.ts';
import type { StepContext } from '../../../runs/run.ts';
import type { ClusterSession } from '../../session/session.ts';
import { isPaused, MoveClient, type MoveContext, moveRefused } from './client.ts';

const GRACE_MS = 20_000;

/** A move to a management cluster, or back from one. */
export interface ClusterMove {
  store: ClusterStore;
  journal: Journal;
  place: ClusterPlace;
  remote: ConnectedTarget;
}

/** Records the full path and the context's name, so that the place stays the same after `cd` or `kubectl config use-context`. */
export async function clusterPlace(file: string, context: string | undefined): Promise<ClusterPlace> {
  const kubeconfig = resolve(file);
  const chosen = context ?? (await listContexts(kubeconfig)).find(({ current }) => current)?.name;
  return { kind: 'cluster', kubeconfig, context: chosen };
}

/** Reads files only. */
export function connectPlace(store: ClusterStore, { kubeconfig, context }: ClusterPlace): Promise<ConnectedTarget> {
  return connectTarget({ kubeconfig: kubeconfig ?? store.kubeconfig, context });
}

export function describePlace(place: ClusterPlace, { server, localCluster }: ConnectedTarget): string {
  if (!place.kubeconfig) return 'the cluster itself';
  return localCluster ? describeLocalManager(localCluster) : describeManager(server);
}

/** Fails at once if the server does not answer, or is not the cluster that the move began with. */
export async function identify(kube: Kube, place: ClusterPlace, signal: AbortSignal): Promise<ClusterPlace> {
  const uid = (await kube.find(reference(NAMESPACE, 'kube-system'), signal))?.metadata.uid;
  if (uid && (!place.uid || uid === place.uid)) return { ...place, uid };
  const what = uid ? 'the cluster that this one was moved to' : 'a Kubernetes API server';
  throw moveRefused(`${kube.server} is not ${what}.`, 'Check the kubeconfig and its context, then try again.');
}

export function otherEnd({ store, remote }: ClusterMove, context: MoveContext): MoveClient {
  return new MoveClient(remote.kube, store.name, context);
}

export function ownSystem(session: ClusterSession, context: MoveContext): MoveClient {
  return new MoveClient(session.management.client, session.store.name, context);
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
