import type { Answers } from '../../../shared/common/answers.ts';
import { type Cluster, isCluster } from '../../../shared/node/kube/cluster-api.ts';
import { type KubeObject, type Manifest, type WithConditions } from '../../../shared/node/kube/objects.ts';
import { watchKinds } from '../../../shared/node/kube/watch.ts';
import { platformNamed } from '../platforms/index.ts';
import { Latest } from '../../../shared/node/async/latest.ts';
import type { StepContext } from '../runs/run.ts';
import type { System } from '../system/system.ts';
import { lean } from '../system/trims.ts';
import { clusterWait, conditionTree, DELETION_WAIT } from './condition-tree.ts';
import { patientlyIn, publishedKubeconfig, systemFor } from './own-system.ts';
import type { ClusterStore } from './store.ts';

/** A local cluster's objects in its own system, for the length of a run. */
export class Management {
  readonly #context: StepContext;
  readonly #system: System;
  readonly #manifests: readonly Manifest[];
  readonly #watching = new AbortController();
  readonly #seen = new Latest<Cluster | undefined>();

  /** The run tears the system down when it ends, if `stop` has not. */
  static async start(
    context: StepContext,
    store: ClusterStore,
    answers: Answers,
    purpose: 'build' | 'delete',
  ): Promise<Management> {
    const platform = platformNamed(answers.platform);
    const controllers = await platform.controllers({ folder: store.folder, purpose, answers });
    const manifests = await platform.manifests(answers);
    const system = systemFor(context, store, { controllers, trim: lean(manifests.map(({ kind }) => kind)) });
    const management = new Management(context, system, manifests);
    await management.#start();
    return management;
  }

  private constructor(context: StepContext, system: System, manifests: readonly Manifest[]) {
    this.#context = context;
    this.#manifests = manifests;
    this.#system = system;
    context.resources.defer(() => this.stop());
  }

  async #start(): Promise<void> {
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
      await patientlyIn(this.#context, `the ${manifest.kind} to be accepted`, (signal) =>
        this.#system.client.apply(manifest, signal),
      );
    }
  }

  /** Waits on the watch, and tells the user meanwhile what the Cluster is waiting for. */
  until(isDone: (cluster: Cluster | undefined) => boolean): Promise<void> {
    const { signal, waitingFor } = this.#context;
    return this.#seen.until(isDone, (cluster) => cluster && waitingFor(clusterWait(cluster)), signal);
  }

  kubeconfig(): Promise<string> {
    return publishedKubeconfig(this.#context, this.#system.client, this.#cluster());
  }

  /** Resolves once the last finalizer has gone. */
  async deleteCluster(): Promise<void> {
    await patientlyIn(this.#context, 'the deletion to be accepted', (signal) =>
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
}
