import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../../shared/common/errors.ts';
import { Kube } from '../../../shared/node/kube/client.ts';
import { certificateConnection } from '../../../shared/node/kube/connection.ts';
import { renderKubeconfig } from '../../../shared/node/kube/kubeconfig.ts';
import { type Kind, NAMESPACE, reference } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { type Observer, Service, type ServiceSpec } from '../../../shared/node/process/service.ts';
import { pause, pollUntil, type Task, together } from '../../../shared/node/async/wait.ts';
import { makePrivateFolder, removeWhole } from '../../../shared/node/storage/files.ts';
import type { ControllerSpec } from './controller-spec.ts';
import { installController, prepareController, type PreparedController, writeOwnFiles } from './controller.ts';
import { type Definition, isCrd, loadDefinitions, storedKindOf, withoutDescriptions } from './definitions.ts';
import { awaitDiscovery } from './discovery.ts';
import type { Encryption } from './encryption.ts';
import { LEAN_API_SERVER_ARGS, leanCrd } from './lean.ts';
import { prepareServers } from './servers.ts';

const RENEW_FILES_MS = 60_000;

export type SystemState = 'stopped' | 'starting' | 'running' | 'stopping';

export interface SystemOptions extends Observer {
  /** Holds etcd's data, which outlasts teardown, and the temporary files, which do not. */
  folder: string;
  controllers: readonly ControllerSpec[];
  /** Drops the CRDs' text for `kubectl explain`, which is most of their size. */
  stripCrdDescriptions?: boolean;
  /** Makes it a lean system, in which custom objects of any other kind are not validated. */
  usedKinds?: readonly string[];
  /** By default, a key that is kept in `folder`. */
  encryption?: Encryption;
  /** Takes that key and the controllers' credentials out of the temporary files. It is removed at teardown. */
  keysFolder?: string;
  /** With this, the stored Secrets are deleted, and it makes them anew before any controller starts. */
  replaceSecrets?: (kube: Kube, signal: AbortSignal) => Promise<void>;
  /** Hears what the start is waiting for, in plain words. */
  waitingFor?: (what: string) => void;
  /** Called when a process keeps dying after `run` has resolved. The owner should tear down. */
  onFailure: (error: unknown) => void;
}

/** A short-lived local control plane and the controllers that work on it. */
export class System implements AsyncDisposable {
  readonly #options: SystemOptions;
  readonly #temporary: string;
  #state: SystemState = 'stopped';
  #client: Kube | undefined;
  #kinds: Kind[] = [];
  /** In the order of starting. The services of one tier stop at the same time. */
  #tiers: Service[][] = [];
  #abandon = new AbortController();
  #starting: Promise<void> = Promise.resolve();
  #stopping: Promise<void> = Promise.resolve();

  constructor(options: SystemOptions) {
    this.#options = options;
    this.#temporary = join(options.folder, 'tmp');
  }

  get state(): SystemState {
    return this.#state;
  }

  get client(): Kube {
    if (this.#state !== 'running' || !this.#client) throw new Error(`The system is ${this.#state}.`);
    return this.#client;
  }

  /** The kinds that its controllers define, each at the version in which it is stored. */
  get kinds(): readonly Kind[] {
    return this.#kinds;
  }

  /** An administrator's kubeconfig, which exists while the system runs. */
  get kubeconfig(): string {
    return join(this.#temporary, 'kubeconfig');
  }

  /** Resolves once every controller is healthy. If it rejects, nothing is left running. */
  async run(signal: AbortSignal): Promise<void> {
    if (this.#state !== 'stopped') throw new Error(`The system is already ${this.#state}.`);
    this.#state = 'starting';
    this.#abandon = new AbortController();
    const either = AbortSignal.any([signal, this.#abandon.signal]);
    try {
      await (this.#starting = this.#start(either));
      either.throwIfAborted();
      this.#state = 'running';
    } catch (error) {
      await this.teardown();
      throw error;
    }
  }

  /** Resolves once those controllers are healthy again. */
  async restart(names: readonly string[], signal: AbortSignal): Promise<void> {
    const services = this.#tiers.at(-1)?.filter(({ spec }) => names.includes(spec.name)) ?? [];
    await Promise.all(services.map((service) => service.stop()));
    if (this.#state === 'running')
      await this.#startTier(
        services.map(({ spec }) => spec),
        signal,
      );
  }

  /** Does nothing when stopped, and may be called any number of times, also during `run`. */
  teardown(): Promise<void> {
    if (this.#state === 'starting' || this.#state === 'running') {
      this.#state = 'stopping';
      this.#stopping = this.#stop().finally(() => (this.#state = 'stopped'));
    }
    return this.#stopping;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.teardown();
  }

  async #start(signal: AbortSignal): Promise<void> {
    const {
      folder,
      controllers,
      usedKinds,
      encryption,
      keysFolder = this.#temporary,
      replaceSecrets,
      waitingFor,
    } = this.#options;
    waitingFor?.('the components to be verified');
    // After `kill -9`, the last run's files are still here.
    await this.#removeTemporaryFiles();
    await makePrivateFolder(this.#temporary);
    const servers = await prepareServers(
      { state: folder, pki: join(keysFolder, 'pki'), encryption },
      usedKinds ? LEAN_API_SERVER_ARGS : ['--authorization-mode=RBAC'],
      signal,
    );

    waitingFor?.('etcd to answer');
    await this.#startTier([servers.etcd], signal);
    if (replaceSecrets) await servers.deleteSecrets(signal);

    waitingFor?.('the API server to answer');
    const prepareAll: Task<PreparedController[]> = async (until) => {
      const shares = await loadDefinitions(controllers, until);
      const preparations = controllers.map((spec, index): Task<PreparedController> => {
        const definitions = shares.get(spec)?.map((definition) => this.#trimmed(definition)) ?? [];
        const setting = { definitions, folder: join(keysFolder, 'controllers', String(index)) };
        return async (either) => {
          const env = { ...spec.env, ...(await spec.serve?.(this.#abandon.signal)) };
          return prepareController({ ...setting, spec: { ...spec, env } }, servers, either);
        };
      });
      return together(preparations, until);
    };
    const boot: Task<void> = (until) => this.#startTier([servers.apiServer], until);
    // The API server starts on one core, which leaves another for the rest.
    const [, prepared] = await together([boot, prepareAll], signal);
    const admin = servers.admin();
    const kube = (this.#client = new Kube(certificateConnection(admin)));
    await writeFile(this.kubeconfig, renderKubeconfig('slipway-system', admin), { mode: 0o600 });

    waitingFor?.('the CRDs and webhooks to be installed');
    const installs = prepared.map(
      (one): Task<ServiceSpec> =>
        (until) =>
          installController(one, kube, servers.ca, until),
    );
    const services = await together(installs, signal);
    for (const one of prepared) if (one.spec.renewsFiles) void this.#renewFiles(one, this.#abandon.signal);
    const crds = prepared.flatMap(({ definitions }) => definitions).filter(isCrd);
    this.#kinds = crds.map(storedKindOf);
    await awaitDiscovery(kube, crds, signal);
    await replaceSecrets?.(kube, signal);

    waitingFor?.('the controllers to become healthy');
    await this.#startTier(services, signal);

    // Its own /readyz takes a second more, for default roles that no administrator needs.
    waitingFor?.('the default namespace');
    await pollUntil(() => retryTransient(() => kube.find(reference(NAMESPACE, 'default'), signal), signal), signal);
  }

  #trimmed(definition: Definition): Definition {
    const { usedKinds, stripCrdDescriptions } = this.#options;
    if (!isCrd(definition)) return definition;
    const crd = usedKinds ? leanCrd(definition, usedKinds) : definition;
    return stripCrdDescriptions ? withoutDescriptions(crd) : crd;
  }

  async #renewFiles({ spec, folder }: PreparedController, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await pause(RENEW_FILES_MS, signal);
        await writeOwnFiles(spec, folder, signal);
      } catch (error) {
        const text = `Cannot renew the credentials of ${spec.name}: ${messageOf(error)}`;
        if (!signal.aborted) this.#options.log({ time: Date.now(), source: 'slipway', level: 'warn', text });
      }
    }
  }

  async #startTier(specs: readonly ServiceSpec[], signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const giveUp = (error: unknown): void => {
      if (this.#state === 'running') this.#options.onFailure(error);
      else this.#abandon.abort(error);
    };
    const tier = specs.map((spec) => new Service(spec, this.#options, giveUp));
    this.#tiers.push(tier);
    await Promise.all(tier.map((service) => service.start(signal)));
  }

  async #stop(): Promise<void> {
    this.#abandon.abort(new Error('The system was torn down while it was starting.'));
    await this.#starting.catch(() => undefined);
    for (const tier of this.#tiers.splice(0).toReversed()) await Promise.all(tier.map((service) => service.stop()));
    this.#client = undefined;
    await this.#removeTemporaryFiles();
  }

  async #removeTemporaryFiles(): Promise<void> {
    await Promise.all([this.#temporary, this.#options.keysFolder ?? []].flat().map(removeWhole));
  }
}
