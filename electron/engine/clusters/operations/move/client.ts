// What a move does to an API server that holds, or is to hold, a cluster's objects. Every call can be repeated.
import { InputError, messageOf } from '../../../../../shared/common/errors.ts';
import { ignoreStatus, type Kube } from '../../../../../shared/node/kube/client.ts';
import {
  CLUSTER,
  CLUSTER_NAMESPACE,
  type Cluster,
  isClusterClass,
} from '../../../../../shared/node/kube/cluster-api.ts';
import { CONFIG_MAP, type Kind, type KubeObject, reference, SECRET } from '../../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../../shared/node/kube/retry.ts';
import { watchKind } from '../../../../../shared/node/kube/watch.ts';
import { watchUntil } from '../../../../../shared/node/async/wait.ts';
import type { StepContext } from '../../../runs/run.ts';

const PAUSED = 'cluster.x-k8s.io/paused';
const DELETE_FOR_MOVE = 'clusterctl.cluster.x-k8s.io/delete-for-move';

export interface MoveContext extends Pick<StepContext, 'signal' | 'waitingFor' | 'note' | 'log'> {
  onAnswer?: () => void;
}

export function moveRefused(message: string, remedy: string): InputError {
  return new InputError('move-refused', message, { remedy });
}

export function isPaused({ spec, metadata }: Cluster): boolean {
  return spec.paused === true || metadata.annotations?.[PAUSED] !== undefined;
}

export class MoveClient {
  readonly kube: Kube;
  readonly context: MoveContext;
  readonly clusterRef: KubeObject;

  constructor(kube: Kube, cluster: string, context: MoveContext) {
    this.kube = kube;
    this.context = context;
    this.clusterRef = reference(CLUSTER, cluster, CLUSTER_NAMESPACE);
  }

  /** Tries again while the server, or a webhook behind it, does not answer. */
  async call<Value>(attempt: (kube: Kube, signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const { signal, waitingFor, log, onAnswer } = this.context;
    const answer = await retryTransient(
      () => attempt(this.kube, signal),
      signal,
      (error) => {
        log({ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) });
        waitingFor(`${this.kube.server} to answer (${messageOf(error)})`);
      },
    );
    onAnswer?.();
    return answer;
  }

  find<Found extends KubeObject>(ref: KubeObject): Promise<Found | undefined> {
    return this.call((kube, signal) => kube.find<Found>(ref, signal));
  }

  cluster(): Promise<Cluster | undefined> {
    return this.find(this.clusterRef);
  }

  /** A kind that the server does not serve has no objects. */
  async list<Item extends KubeObject>(kind: Kind, namespace?: string): Promise<Item[]> {
    const list = await this.call((kube, signal) => kube.list<Item>(kind, namespace, signal)).catch(ignoreStatus(404));
    return list?.items ?? [];
  }

  /** The objects of `kinds`, with the Secrets and ConfigMaps of `namespaces`, or of all but Kubernetes's own. */
  async everything(kinds: readonly Kind[], namespaces?: readonly string[]): Promise<KubeObject[]> {
    const builtIn = [SECRET, CONFIG_MAP].flatMap((kind) =>
      (namespaces ?? [undefined]).map((namespace) => this.list(kind, namespace)),
    );
    const lists = await Promise.all([...kinds.map((kind) => this.list(kind)), ...builtIn]);
    return lists.flat().filter(({ metadata }) => !/^kube-(?:system|public|node-lease)$/.test(metadata.namespace ?? ''));
  }

  /** Pauses or unpauses the Cluster, and the ClusterClasses among `objects`. */
  async setPaused(paused: boolean, objects: readonly KubeObject[]): Promise<void> {
    for (const one of objects.filter(isClusterClass))
      await this.#patchIfThere(one, { metadata: { annotations: { [PAUSED]: paused ? '' : null } } });
    await this.call((kube, signal) => kube.patch(this.clusterRef, { spec: { paused: paused || null } }, '', signal));
  }

  /** Removes the objects without deleting the infrastructure that they describe. The Cluster must be paused. `objects` has owners first. */
  async remove(objects: readonly KubeObject[]): Promise<void> {
    for (const object of objects.toReversed()) {
      await this.#patchIfThere(object, { metadata: { annotations: { [DELETE_FOR_MOVE]: '' }, finalizers: null } });
      await this.call((kube, signal) => kube.delete(object, signal, { uid: object.metadata.uid }));
      // A controller puts its finalizer back even while it is paused.
      await this.#patchIfThere(object, { metadata: { finalizers: null } });
    }
  }

  /** `wait` completes "Waiting for …", or gives nothing when the wait is over. */
  async untilCluster(wait: (cluster: Cluster | undefined) => string | undefined): Promise<void> {
    const { signal, waitingFor } = this.context;
    const { name, namespace } = this.clusterRef.metadata;
    const onProblem = (problem: string): void => waitingFor(`${this.kube.server} to answer (${problem})`);
    const request = { ...CLUSTER, namespace, fieldSelector: `metadata.name=${name}`, onProblem };
    await watchUntil<Cluster[], true>(
      (listener, until) => watchKind(this.kube, request, listener, until),
      ([cluster]) => {
        const what = wait(cluster);
        if (what) waitingFor(what);
        return !what || undefined;
      },
      signal,
    );
  }

  async #patchIfThere(object: KubeObject, patch: object): Promise<void> {
    await this.call((kube, signal) => kube.patch(object, patch, '', signal)).catch(ignoreStatus(404));
  }
}
