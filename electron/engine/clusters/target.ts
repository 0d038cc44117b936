import type { IncomingMessage } from 'node:http';
import { SlipwayError } from '../../../shared/common/errors.ts';
import type { Target } from '../../../shared/common/models/views.ts';
import { clusterNames, ClusterStore } from './store.ts';
import { readKubeconfig } from './workloads.ts';
import { findPlatform } from '../platforms/index.ts';
import type { Platform } from '../platforms/platform.ts';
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
  /** The name of the cluster on this computer that this is. */
  localCluster?: string;
  /** The name of the cluster of ours that this is, if its nodes take images directly. */
  sideloadCluster?: string;
}

/** The platform of that cluster, if it is the one at `server` and takes images directly. */
async function sideloadingAt(name: string, server: string): Promise<Platform | undefined> {
  const store = new ClusterStore(name);
  try {
    const [{ answers }, contexts] = await Promise.all([store.record(), listContexts(store.kubeconfig)]);
    const platform = findPlatform(answers.platform);
    return platform?.images && contexts.some((context) => context.server === server) ? platform : undefined;
  } catch (error) {
    // An unfinished or damaged cluster must not stand in the way of the others.
    if (error instanceof SlipwayError) return undefined;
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
  for (const name of isOurs ? [target.cluster] : await clusterNames()) {
    const platform = await sideloadingAt(name, server);
    if (platform) return { kube, server, sideloadCluster: name, localCluster: platform.host && name };
  }
  return { kube, server };
}
