import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Answers } from '../../../../shared/common/answers.ts';
import { SlipwayError } from '../../../../shared/common/errors.ts';
import { withDefaults } from '../../../../shared/common/platforms.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { connectWithKubeconfig } from '../../../../shared/node/kube/load-kubeconfig.ts';
import { type Manifest, NAMESPACE, SECRET } from '../../../../shared/node/kube/objects.ts';
import { namesIn, writePrivateFile } from '../../../../shared/node/storage/files.ts';
import { requireSameAccount } from '../../answers/account.ts';
import { installMissing, missingComponents } from '../../components/install/missing.ts';
import { isRelease } from '../../components/pins.ts';
import { loadSecrets, type Saved, savedSecrets } from '../../credentials/index.ts';
import { platformNamed } from '../../platforms/index.ts';
import type { Platform } from '../../platforms/platform.ts';
import type { PlanOptions } from '../../runs/plan.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { controlPlaneExpiry } from '../certificates.ts';
import type { ClusterWork } from '../plan.ts';
import { requireCapability } from '../capabilities.ts';
import { tidyUp } from '../machines/departure.ts';
import { remakeExpiredMachines } from '../machines/join-tokens.ts';
import { EtcdKey } from '../secrets/etcd-key.ts';
import { keepInputs, refuseLosingCopies, removeOpenedFiles, withAllCopies, withCopies } from '../secrets/inputs.ts';
import { sealedSystem } from '../secrets/sealed-system.ts';
import { clusterId, type ClusterRecord, type ClusterStore } from '../store.ts';
import { type CapiObject, isKind, poolName } from '../view/view.ts';
import { ManagementCluster } from './management.ts';

/** Wherever a template puts its credentials, it is in one of these. */
function holdsCredentials(manifest: Manifest): boolean {
  return isKind(manifest, NAMESPACE) || isKind(manifest, SECRET) || manifest.kind.endsWith('Identity');
}

type SavedState = Partial<Pick<Saved, 'passphrase' | 'needsMigration'>>;

/** What the steps of one run on a cluster share: its whole answers and, once started, its management cluster. */
export class ClusterSession {
  readonly store: ClusterStore;
  readonly platform: Platform;
  /** With their secrets, and with our copies in place of the user's files. */
  #answers: Answers;
  #saved: SavedState;
  #management: ManagementCluster | undefined;
  #client: Promise<Kube> | undefined;
  #manifests: Promise<Manifest[]> | undefined;

  /** Refuses a platform without the `needed` capability, and secrets that are kept nowhere and were not given. */
  static async open(
    store: ClusterStore,
    record: ClusterRecord,
    { secrets, ask }: PlanOptions,
    needed?: 'account' | 'machines',
  ): Promise<ClusterSession> {
    if (needed) requireCapability(store, record, needed);
    if (!platformNamed(record.answers.platform).account)
      return new ClusterSession(store, await withCopies(store.inputs, record.answers));
    const saved = await savedSecrets(store);
    const answers = await withAllCopies(store, record.answers, saved);
    return new ClusterSession(store, await loadSecrets(store, { answers }, { given: secrets, ask, saved }), saved);
  }

  constructor(store: ClusterStore, answers: Answers, saved: SavedState = {}) {
    this.store = store;
    this.platform = platformNamed(answers.platform);
    this.#answers = answers;
    this.#saved = saved;
  }

  get answers(): Answers {
    return this.#answers;
  }

  /** What the keychain holds for etcd's key. */
  get passphrase(): string | undefined {
    return this.#saved.passphrase;
  }

  async etcdKey(): Promise<EtcdKey> {
    const { secrets = 'file' } = await this.store.record();
    return EtcdKey.of(this.store.system, secrets, this.answers, this.passphrase);
  }

  get management(): ManagementCluster {
    if (!this.#management) throw new Error('The system has not been started.');
    return this.#management;
  }

  manifests(): Promise<Manifest[]> {
    return (this.#manifests ??= this.store
      .record()
      .then((record) => this.platform.manifests(this.answers, clusterId(record))));
  }

  /** From here on, the run reads our copies of the user's files. */
  async useKept(kept: Pick<Saved, 'files' | 'passphrase'>): Promise<void> {
    this.#saved = kept;
    this.#answers = await withAllCopies(this.store, this.#answers, kept);
  }

  /** Cluster API renews the kubeconfig, so every run that changes the cluster saves it again, with the certificates' date. */
  async saveKubeconfig(): Promise<void> {
    await writePrivateFile(this.store.kubeconfig, await this.management.kubeconfig());
    const { host, port } = this.management.cluster.spec.controlPlaneEndpoint ?? {};
    // A platform's host reports the endpoint itself.
    if (!host || this.platform.host) return;
    const endpoint = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
    await this.store.update({ endpoint, certificatesExpireAt: controlPlaneExpiry(this.management.view) });
  }

  /** A client of the cluster's own API server. It saves the kubeconfig, which may have been renewed or changed. */
  connect(): Promise<Kube> {
    return (this.#client ??= this.saveKubeconfig().then(() => connectWithKubeconfig(this.store.kubeconfig)));
  }

  work(steps: Step[], afterwards?: ClusterWork['cleanUp']): ClusterWork {
    const cleanUp: ClusterWork['cleanUp'] = async (failure) => {
      if (this.platform.account) await removeOpenedFiles(this.store);
      await afterwards?.(failure);
    };
    return { steps, answers: this.answers, cleanUp };
  }

  /** Builds the machine provider, if it is missing. A delete must not depend on a version that cannot be had. */
  componentSteps(purpose: 'build' | 'delete' = 'build'): Step[] {
    const wanted = purpose === 'build' ? this.answers : { workers: this.answers.workers };
    const missing = this.platform.machines ? missingComponents(this.platform.components(wanted)) : [];
    const run: Step['run'] = (context) => installMissing(missing, context);
    const title = missing.some(isRelease) ? 'Get the programs' : 'Build the provider';
    return missing.length > 0 ? [{ id: 'components', title, untimed: true, run }] : [];
  }

  /** A submitted cluster gets today's credentials. */
  systemStep(purpose: 'build' | 'delete'): Step {
    return { id: 'system', title: 'Start Cluster API', run: (context) => this.#start(context, purpose) };
  }

  startSteps(purpose: 'build' | 'delete'): Step[] {
    return [...this.componentSteps(purpose), this.systemStep(purpose)];
  }

  finishStep(change: Partial<ClusterRecord> = {}): Step {
    return {
      id: 'finish',
      title: 'Stop Cluster API',
      run: async ({ waitingFor }): Promise<void> => {
        waitingFor('Cluster API to stop');
        await this.management.stop();
        // Last, so that a run is never listed as finished while its credentials are still in the system's files.
        await this.store.update(change);
      },
    };
  }

  /** Ends a run that changed the machines. It records the observed counts, since a template may fix its own. */
  settleStep(): Step {
    const finish = this.finishStep({ phase: 'created', scale: undefined, origin: undefined });
    const run = async (context: StepContext): Promise<void> => {
      await this.saveKubeconfig();
      const { answers, destroys } = await this.store.record();
      await tidyUp(this, destroys);
      const { controlPlane, pools } = this.management.view;
      const sizeOf = (groups: CapiObject[]): number => groups.reduce((sum, { spec }) => sum + (spec.replicas ?? 0), 0);
      const actual = {
        kubernetesVersion: controlPlane?.spec.version ?? answers.kubernetesVersion,
        controlPlanes: controlPlane?.spec.replicas ?? answers.controlPlanes,
        workers: sizeOf(pools),
        pools: answers.pools?.map((pool) => ({
          ...pool,
          size: sizeOf(pools.filter((one) => poolName(one) === pool.name)),
        })),
      };
      await this.store.update({ answers: { ...answers, ...actual } });
      await finish.run(context);
    };
    return { ...finish, run };
  }

  async #start(context: StepContext, purpose: 'build' | 'delete'): Promise<void> {
    await this.migrate(context.note);
    const { store, answers, platform } = this;
    const { account, machines } = platform;
    const { submitted, phase } = await store.record();
    // An etcd that was cut off in its first moments may be half made, and as yet it holds nothing.
    if (!submitted && phase === 'creating') await rm(store.system, { recursive: true, force: true });
    // Only etcd knows the machines, and a new, empty one would pass for a cluster that has been deleted.
    if (machines && submitted && (await namesIn(join(store.system, 'etcd'))).length === 0) {
      throw new SlipwayError(
        'state-damaged',
        `${join(store.system, 'etcd')} is missing, and with it the record of the cluster’s machines.`,
        {
          remedy: platform.billing
            ? `Restore a backup. Or remove the cluster by hand in the cloud, and then run \`slipway cluster delete ${store.name} --abandon\`.`
            : `Restore a backup. Or run \`slipway cluster delete ${store.name} --force\`, which cleans its hosts without it.`,
        },
      );
    }
    const setting = { folder: store.folder, purpose, answers };
    if (account) await requireSameAccount(answers, setting, context.signal);
    const controllers = await platform.controllers(setting);
    const manifests = await this.manifests();
    const sealed = machines && (await sealedSystem(context, await this.etcdKey(), answers, manifests));
    const usedKinds = machines ? undefined : manifests.map(({ kind }) => kind);
    this.#management = new ManagementCluster(context, store, {
      controllers,
      stripCrdDescriptions: true,
      usedKinds,
      ...sealed?.options,
    });
    await this.#management.start(() => (submitted ? this.#renewCredentials(manifests) : Promise.resolve()), machines);
    await sealed?.follow(this.#management);
    if (machines && purpose === 'build') remakeExpiredMachines(this, context);
  }

  async #renewCredentials(manifests: readonly Manifest[]): Promise<void> {
    const { answers, management, platform } = this;
    if (!platform.account) return;
    const { refresh } = await platform.account.provider();
    if (refresh) {
      await management.retryTransient('the account to be brought up to date', (signal) =>
        refresh(management.client, withDefaults(answers, platform.info), signal),
      );
    }
    await management.apply(manifests.filter(holdsCredentials));
  }

  /** Format 1 has plain copies of key files, and no passphrase for etcd's key. */
  async migrate(note: StepContext['note']): Promise<void> {
    if (!this.#saved.needsMigration) return;
    const { store, answers } = this;
    const record = await store.record();
    const storage = record.secrets ?? 'file';
    try {
      if (storage === 'ask') await refuseLosingCopies(record.answers, answers);
      await this.useKept(await keepInputs(store, answers, storage));
    } catch (error) {
      if (!(error instanceof SlipwayError)) throw error;
      note(`The state folder still holds credentials in the clear. ${error.message} ${error.remedy}`);
    }
  }
}
