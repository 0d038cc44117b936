import type { Answers } from '../../shared/answers.ts';
import { messageOf, SlipwayError } from '../../shared/errors.ts';
import { type Cluster, isCluster, kubeconfigSecretName } from '../kube/cluster-api.ts';
import { type KubeObject, type Manifest, reference, SECRET, type WithConditions } from '../kube/objects.ts';
import { patiently } from '../kube/retry.ts';
import { watchKinds } from '../kube/watch.ts';
import { platformNamed } from '../platforms/index.ts';
import { Latest } from '../process/latest.ts';
import type { StepContext } from '../runs/run.ts';
import { System } from '../system/system.ts';
import { clusterWait, conditionTree, DELETION_WAIT } from './condition-tree.ts';
import type { ClusterStore } from './store.ts';

/** One cluster's objects in its own system, for the length of a run. */
export class Management {
  readonly #context: StepContext;
  readonly #system: System;
  readonly #manifests: readonly Manifest[];
  readonly #watching = new AbortController();
  readonly #seen = new Latest<Cluster | undefined>();

  /** The run tears the system down when it ends, if `stop` has not. */
  constructor(context: StepContext, store: ClusterStore, answers: Answers, purpose: 'build' | 'delete') {
    const platform = platformNamed(answers.platform);
    const { log, health, waitingFor, fail } = context;
    this.#context = context;
    this.#manifests = platform.manifests(answers);
    this.#system = new System({
      folder: store.system,
      controllers: platform.controllers(store.folder, purpose),
      log,
      health,
      waitingFor,
      onFailure: fail,
      lean: platform.leanSystem,
    });
    context.resources.defer(() => this.stop());
  }

  async start(): Promise<void> {
    const { signal, showTree } = this.#context;
    await this.#system.run(signal);
    const kinds = new Map(
      this.#manifests.map(({ apiVersion, kind }) => [`${apiVersion}/${kind}`, { apiVersion, kind }]),
    );
    const update = (objects: WithConditions[]): void => {
      const tree = conditionTree(objects);
      if (tree) showTree(tree);
      this.#seen.set(objects.find(isCluster));
    };
    watchKinds(this.#system.client, [...kinds.values()], update, this.#watching.signal);
  }

  stop(): Promise<void> {
    this.#watching.abort();
    return this.#system.teardown();
  }

  async submit(): Promise<void> {
    for (const manifest of this.#manifests) {
      await this.#patiently(`the ${manifest.kind} to be accepted`, (signal) =>
        this.#system.client.apply(manifest, signal),
      );
    }
  }

  /** Waits on the watch, and tells the user meanwhile what the Cluster is waiting for. */
  until(isDone: (cluster: Cluster | undefined) => boolean): Promise<void> {
    const { signal, waitingFor } = this.#context;
    return this.#seen.until(isDone, (cluster) => cluster && waitingFor(clusterWait(cluster)), signal);
  }

  async kubeconfig(): Promise<string> {
    const { name, namespace } = this.#cluster().metadata;
    const ref = reference(SECRET, kubeconfigSecretName(name), namespace);
    const secret = await this.#patiently('the kubeconfig', (signal) =>
      this.#system.client.find<KubeObject & { data?: { value?: string } }>(ref, signal),
    );
    if (secret?.data?.value) return Buffer.from(secret.data.value, 'base64').toString();
    throw new SlipwayError('no-kubeconfig', `The control plane has not published the Secret ${ref.metadata.name}.`, {
      remedy: 'The provider’s logs should say why. Then try again.',
    });
  }

  /** Resolves once the last finalizer has gone. */
  async deleteCluster(): Promise<void> {
    await this.#patiently('the deletion to be accepted', (signal) =>
      this.#system.client.delete(this.#cluster(), signal),
    );
    const { signal, waitingFor } = this.#context;
    await this.#seen.until(
      (cluster) => !cluster,
      () => waitingFor(DELETION_WAIT),
      signal,
    );
  }

  #cluster(): KubeObject {
    const cluster = this.#manifests.findLast((manifest) => isCluster(manifest));
    if (!cluster) throw new Error('The platform’s manifests hold no Cluster.');
    return cluster;
  }

  #patiently<Value>(what: string, attempt: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const { signal, waitingFor, log } = this.#context;
    waitingFor(what);
    const warn = (error: unknown): void =>
      log({ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) });
    return patiently(() => attempt(signal), signal, warn);
  }
}
