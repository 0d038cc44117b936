import { messageOf, SlipwayError } from '../../../../shared/common/errors.ts';
import { withHostSource } from '../../../../shared/common/hosts.ts';
import type { LogLine } from '../../../../shared/common/logs.ts';
import { LatestWriter } from '../../../../shared/node/async/latest-writer.ts';
import { Latest } from '../../../../shared/node/async/latest.ts';
import { pause } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { CLUSTER, kubeconfigSecretName } from '../../../../shared/node/kube/cluster-api.ts';
import {
  type DataObject,
  EVENT,
  identityOf,
  type Kind,
  type KubeObject,
  type Manifest,
  reference,
  SECRET,
  textIn,
} from '../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import { watchKind } from '../../../../shared/node/kube/watch.ts';
import { KUBEADM_MANAGERS } from '../../platforms/kubeadm/controllers.ts';
import type { Machines } from '../../platforms/platform.ts';
import type { StepContext } from '../../runs/run.ts';
import { System, type SystemOptions } from '../../system/system.ts';
import { rosterSaver } from '../machines/roster.ts';
import type { ClusterStore } from '../store.ts';
import { conditionTree } from '../view/tree.ts';
import { type CapiObject, ClusterView, MACHINE_KINDS } from '../view/view.ts';
import type { Wait } from '../view/waits.ts';
import { watchCluster } from '../view/watch.ts';
import { ProviderErrors } from './provider-errors.ts';

interface WarningEvent extends KubeObject {
  involvedObject: { apiVersion?: string; kind: string; name: string };
  reason?: string;
  message?: string;
}

const GRACE_PERIOD_MS = 15_000;
/** The reasons of Warning events that are only advice. */
const ADVICE = new Set(['VMIdentityNone']);

export type ManagementOptions = Pick<
  SystemOptions,
  'controllers' | 'stripCrdDescriptions' | 'usedKinds' | 'encryption' | 'keysFolder' | 'replaceSecrets'
>;

/** A cluster's own system, running and watched for the length of a run. */
export class ManagementCluster {
  readonly #context: StepContext;
  readonly #store: ClusterStore;
  readonly #system: System;
  readonly #watching = new AbortController();
  readonly #seen = new Latest<ClusterView>();
  #errors: ProviderErrors | undefined;
  /** A provider's earlier failures were met by an earlier run, or before what was asked for changed. */
  #changedAt = Date.now();
  #secretsSaved: Promise<void> = Promise.resolve();
  #rosterSaved: Promise<void> = Promise.resolve();
  /** The names of all the Machines that this run has seen, with those that have gone since. */
  readonly seenMachines = new Set<string>();

  /** The run tears the system down when it ends, if `stop` has not. */
  constructor(context: StepContext, store: ClusterStore, options: ManagementOptions) {
    this.#context = context;
    this.#store = store;
    const providers = new Set(options.controllers.map(({ name }) => name)).difference(new Set(KUBEADM_MANAGERS));
    const log = (line: LogLine): void => {
      context.log(withHostSource(line));
      // Until the first view, a provider may still be working with the last run's credentials.
      if (providers.has(line.source) && this.#seen.value && !this.#watching.signal.aborted) this.#errors?.onLog(line);
    };
    const { health, waitingFor, fail } = context;
    this.#system = new System({ folder: store.system, log, health, waitingFor, onFailure: fail, ...options });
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

  get stopped(): AbortSignal {
    return this.#watching.signal;
  }

  get view(): ClusterView {
    return this.#seen.value ?? new ClusterView([]);
  }

  get cluster(): CapiObject {
    if (this.view.cluster) return this.view.cluster;
    throw new SlipwayError('state-damaged', `${this.#store.system} holds no Cluster.`, {
      remedy: 'Restore the cluster from a backup, or delete it.',
    });
  }

  /** Does `first` before anything is reported. Resolves once `view` is current. */
  async start(first: () => Promise<void>, machines: Machines | undefined): Promise<void> {
    await this.#system.run(this.#context.signal);
    await first();
    if (machines) this.#watchProviderErrors();
    const saveRoster = machines && rosterSaver(this.#store, machines.fleet !== undefined);
    const roster = saveRoster && new LatestWriter<ClusterView>((view) => saveRoster(view).catch(this.#context.fail));
    const update = (view: ClusterView): void => {
      const tree = conditionTree(view);
      if (tree) this.#context.showTree(tree);
      this.#errors?.onView(view);
      for (const { metadata } of view.machines) this.seenMachines.add(metadata.name);
      if (roster) this.#rosterSaved = roster.write(view);
      this.#seen.set(view);
    };
    const kinds = [CLUSTER, ...(machines ? MACHINE_KINDS : [])];
    watchCluster(this.client, kinds, this.kinds, update, this.#watching.signal);
    await this.#untilSeen(() => undefined);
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
    await Promise.all([this.#system.teardown(), this.#secretsSaved, this.#rosterSaved]);
  }

  async apply(manifests: readonly Manifest[]): Promise<void> {
    for (const manifest of manifests)
      await this.retryTransient('the manifests to be accepted', (signal) => this.client.apply(manifest, signal));
  }

  /** A merge patch. Resolves once `view` shows it, so that no later wait is met by the state before it. */
  async change(object: CapiObject, patch: object): Promise<void> {
    const what = `the change to the ${object.kind} to be accepted`;
    const { metadata } = await this.retryTransient(what, (signal) => this.client.patch(object, patch, '', signal));
    await this.#untilSeen(({ objects }) => {
      const seen = objects.find((one) => identityOf(one) === identityOf(object));
      return seen && (seen.metadata.generation ?? 0) < (metadata.generation ?? 0) ? what : undefined;
    });
    this.#changedAt = Date.now();
  }

  /** What a provider has said will not pass by itself, in its own words. */
  get lastingFailure(): SlipwayError | undefined {
    const failures = this.view.provided.map(({ status }) => status?.failure);
    const failure = failures.find((one) => one?.isLasting && one.time > this.#changedAt);
    return failure && new SlipwayError(failure.code, failure.message, failure);
  }

  /** Fails on a `lastingFailure`. */
  async until(wait: Wait): Promise<void> {
    let failure: SlipwayError | undefined;
    await this.#untilSeen((view) => {
      const what = wait(view);
      failure = what === undefined ? undefined : this.lastingFailure;
      return failure ? undefined : what;
    });
    if (failure) throw failure;
  }

  /** Cluster API dials a new API server only every 30 s, but at once when it starts. */
  redial(): Promise<void> {
    this.#context.waitingFor('Cluster API to connect to the new API server');
    return this.#system.restart(KUBEADM_MANAGERS, this.#context.signal);
  }

  #untilSeen(wait: Wait): Promise<void> {
    const { signal, waitingFor } = this.#context;
    return this.#seen.until(
      (view) => wait(view) === undefined,
      (view) => waitingFor(wait(view) ?? ''),
      signal,
    );
  }

  async kubeconfig(): Promise<string> {
    const { name, namespace } = this.cluster.metadata;
    const ref = reference(SECRET, kubeconfigSecretName(name), namespace);
    const secret = await this.retryTransient('the kubeconfig', (signal) => this.client.find<DataObject>(ref, signal));
    const text = textIn(secret, 'value');
    if (text) return text;
    throw new SlipwayError('no-kubeconfig', `The control plane has not published the Secret ${ref.metadata.name}.`, {
      remedy: 'The provider’s logs should say why. Then try again.',
    });
  }

  /** `what` completes "Waiting for …". */
  retryTransient<Value>(what: string, attempt: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const { signal, waitingFor, log } = this.#context;
    waitingFor(what);
    const warn = (error: unknown): void =>
      log({ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) });
    return retryTransient(() => attempt(signal), signal, warn);
  }

  #watchProviderErrors(): void {
    const errors = (this.#errors = new ProviderErrors(this.#store.name, this.#context.showTrouble));
    pause(GRACE_PERIOD_MS, this.#watching.signal).then(
      () => errors.endGracePeriod(),
      () => undefined,
    );
    let known: Set<string | undefined> | undefined;
    const update = (events: WarningEvent[]): void => {
      // The events of the first list are from earlier runs.
      for (const { involvedObject, reason = '', message, metadata } of known ? events : []) {
        if (known?.has(metadata.resourceVersion) || !involvedObject.apiVersion?.startsWith('infrastructure.')) continue;
        if (message && !ADVICE.has(reason))
          errors.onEvent({ kind: involvedObject.kind, name: involvedObject.name, message });
      }
      known = new Set(events.map(({ metadata }) => metadata.resourceVersion));
    };
    watchKind(this.client, { ...EVENT, fieldSelector: 'type=Warning' }, update, this.#watching.signal);
  }
}
