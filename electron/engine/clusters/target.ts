import type { IncomingMessage } from 'node:http';
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { Target } from '../../../shared/common/models/views.ts';
import { clusterNames, ClusterStore } from './store.ts';
import { readKubeconfig } from './workloads.ts';
import { findPlatform } from '../platforms/index.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { connectWithKubeconfig, listContexts } from '../../../shared/node/kube/load-kubeconfig.ts';
import type { Request } from '../../../shared/node/kube/send.ts';

/** A client that a run can give up, so that its clean-up does not wait for a server that has gone. */
export class TargetKube extends Kube {
  readonly #abandoned = new AbortController();

  /** Fails every request with `reason`, those under way too. */
  abandon(reason: SlipwayError): void {
    this.#abandoned.abort(reason);
  }

  override open(path: string, request: Request = {}): Promise<IncomingMessage> {
    const signal = AbortSignal.any([this.#abandoned.signal, ...(request.signal ? [request.signal] : [])]);
    return super.open(path, { ...request, signal });
  }
}

export interface ConnectedTarget {
  kube: TargetKube;
  server: string;
  /** The name of the `local` cluster that this is, which takes images directly. */
  localCluster?: string;
}

async function isLocalAt(name: string, server: string): Promise<boolean> {
  const store = new ClusterStore(name);
  try {
    const [{ answers }, contexts] = await Promise.all([store.record(), listContexts(store.kubeconfig)]);
    return findPlatform(answers.platform)?.host !== undefined && contexts.some((context) => context.server === server);
  } catch (error) {
    // An unfinished or damaged cluster must not stand in the way of the others.
    if (error instanceof SlipwayError) return false;
    throw error;
  }
}

/** Reads files only, so the server's address can be shown before anything is sent to it. */
export async function connectTarget(target: Target, signal?: AbortSignal): Promise<ConnectedTarget> {
  signal?.throwIfAborted();
  const isOurs = 'cluster' in target;
  // For its refusals, which name the cluster and not a file.
  if (isOurs) await readKubeconfig(target.cluster);
  const { connection } = await (isOurs
    ? connectWithKubeconfig(new ClusterStore(target.cluster).kubeconfig)
    : connectWithKubeconfig(target.kubeconfig, target.context));
  const kube = new TargetKube(connection);
  const { server } = kube;
  for (const name of isOurs ? [target.cluster] : await clusterNames())
    if (await isLocalAt(name, server)) return { kube, server, localCluster: name };
  return { kube, server };
}
