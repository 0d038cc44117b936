import { SlipwayError } from '../../../../shared/common/errors.ts';
import type { LogLine } from '../../../../shared/common/logs.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import {
  EVENT,
  identityOf,
  type Kind,
  type KubeObject,
  type Manifest,
  SECRET,
} from '../../../../shared/node/kube/objects.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import { KUBEADM_MANAGERS } from '../../platforms/kubeadm/controllers.ts';
import { Latest } from '../../../../shared/node/async/latest.ts';
import { pause } from '../../../../shared/node/async/wait.ts';
import type { StepContext } from '../../runs/run.ts';
import { writePrivateFile } from '../../../../shared/node/storage/files.ts';
import { LatestWriter } from '../../../../shared/node/async/latest-writer.ts';
import type { System } from '../../system/system.ts';
import { type OwnSystemOptions, patientlyIn, publishedKubeconfig, systemFor } from '../own-system.ts';
import type { ClusterStore } from '../store.ts';
import { cloudTree } from '../view/tree.ts';
import { TroubleFinder } from './provider-errors.ts';
import { ClusterView, type Part } from '../view/view.ts';
import type { Wait } from '../view/waits.ts';
import { watchCluster } from '../view/watch.ts';

interface WarningEvent extends KubeObject {
  involvedObject: { apiVersion?: string; kind: string; name: string };
  reason?: string;
  message?: string;
}

const FIRST_LOOK_MS = 15_000;
/** Warnings that tell of no fault. */
const ADVICE = new Set(['VMIdentityNone']);

/** A cloud cluster's objects in its own system, for the length of a run. */
export class CloudManagement {
  readonly #context: StepContext;
  readonly #store: ClusterStore;
  readonly #system: System;
  readonly #trouble: TroubleFinder;
  readonly #watching = new AbortController();
  readonly #seen = new Latest<ClusterView>();
  #secretsSaved: Promise<void> = Promise.resolve();

  /** The run tears the system down when it ends, if `stop` has not. */
  constructor(context: StepContext, store: ClusterStore, options: OwnSystemOptions) {
    this.#context = context;
    this.#store = store;
    this.#trouble = new TroubleFinder(store.name, context.showTrouble);
    const providers = new Set(options.controllers.map(({ name }) => name)).difference(new Set(KUBEADM_MANAGERS));
    const log = (line: LogLine): void => {
      context.log(line);
      // Until its first view, a provider may still be working with the last run's credentials.
      if (providers.has(line.source) && this.#seen.value && !this.#watching.signal.aborted) this.#trouble.read(line);
    };
    this.#system = systemFor({ ...context, log }, store, options);
    context.resources.defer(() => this.stop());
  }

  get client(): Kube {
    return this.#system.client;
  }

  get kinds(): readonly Kind[] {
    return this.#system.kinds;
  }

  get kubeconfigFile(): string {
    return this.#system.kubeconfig;
  }

  get view(): ClusterView {
    return this.#seen.value ?? new ClusterView([]);
  }

  get cluster(): Part {
    if (this.view.cluster) return this.view.cluster;
    throw new SlipwayError('state-damaged', `${this.#store.system} holds no Cluster.`, {
      remedy: 'Restore the cluster from a backup, or delete it.',
    });
  }

  /** `first` is applied before anything is reported. Resolves once `view` is current. */
  async start(first: readonly Manifest[]): Promise<void> {
    await this.#system.run(this.#context.signal);
    await this.apply(first);
    const update = (view: ClusterView): void => {
      const tree = cloudTree(view);
      if (tree) this.#context.showTree(tree);
      this.#trouble.see(view);
      this.#seen.set(view);
    };
    watchCluster(this.client, this.kinds, update, this.#watching.signal);
    this.#watchWarnings();
    pause(FIRST_LOOK_MS, this.#watching.signal).then(
      () => this.#trouble.stopDoubting(),
      () => undefined,
    );
    await this.until(() => undefined);
  }

  /** Calls `save` with every Secret now, and again at each change until the system stops. */
  async followSecrets(save: (secrets: KubeObject[]) => Promise<void>): Promise<void> {
    await save(
      (await this.retryTransient('the Secrets', (signal) => this.client.list(SECRET, undefined, signal))).items,
    );
    const writer = new LatestWriter<KubeObject[]>((secrets) => save(secrets).catch(this.#context.fail));
    const update = (secrets: KubeObject[]): void => void (this.#secretsSaved = writer.write(secrets));
    watchKind(this.client, SECRET, update, this.#watching.signal);
  }

  async stop(): Promise<void> {
    this.#watching.abort();
    await Promise.all([this.#system.teardown(), this.#secretsSaved]);
  }

  async apply(manifests: readonly Manifest[]): Promise<void> {
    for (const manifest of manifests)
      await this.retryTransient('the manifests to be accepted', (signal) => this.client.apply(manifest, signal));
  }

  /** A merge patch. Resolves once `view` shows it, so that no later wait is met by the state before it. */
  async change(object: Part, patch: object): Promise<void> {
    const what = `the change to the ${object.kind} to be accepted`;
    const { metadata } = await this.retryTransient(what, (signal) => this.client.patch(object, patch, '', signal));
    await this.until(({ objects }) => {
      const seen = objects.find((one) => identityOf(one) === identityOf(object));
      return seen && (seen.metadata.generation ?? 0) < (metadata.generation ?? 0) ? what : undefined;
    });
  }

  until(wait: Wait): Promise<void> {
    const { signal, waitingFor } = this.#context;
    return this.#seen.until(
      (view) => wait(view) === undefined,
      (view) => waitingFor(wait(view) ?? ''),
      signal,
    );
  }

  /** Also notes the endpoint. Cluster API renews the kubeconfig, so every run that changes the cluster does this. */
  async saveKubeconfig(): Promise<void> {
    const { cluster } = this;
    await writePrivateFile(this.#store.kubeconfig, await publishedKubeconfig(this.#context, this.client, cluster));
    const { host, port } = cluster.spec.controlPlaneEndpoint ?? {};
    if (host) await this.#store.update({ endpoint: `https://${host.includes(':') ? `[${host}]` : host}:${port}` });
  }

  retryTransient<Value>(what: string, attempt: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    return patientlyIn(this.#context, what, attempt);
  }

  #watchWarnings(): void {
    let known: Set<string | undefined> | undefined;
    const update = (events: WarningEvent[]): void => {
      // Those of the first list are from earlier runs.
      for (const { involvedObject, reason = '', message, metadata } of known ? events : []) {
        if (known?.has(metadata.resourceVersion) || !involvedObject.apiVersion?.startsWith('infrastructure.')) continue;
        if (message && !ADVICE.has(reason))
          this.#trouble.hear({ kind: involvedObject.kind, name: involvedObject.name, message });
      }
      known = new Set(events.map(({ metadata }) => metadata.resourceVersion));
    };
    watchKind(this.client, { ...EVENT, fieldSelector: 'type=Warning' }, update, this.#watching.signal);
  }
}
