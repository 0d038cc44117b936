import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError, SlipwayError } from '../../../../shared/common/errors.ts';
import { installMissing, missingComponents } from '../../components/install/missing.ts';
import { loadSecrets, type Saved, savedSecrets } from '../../credentials/index.ts';
import { type Manifest, NAMESPACE, SECRET } from '../../../../shared/node/kube/objects.ts';
import { withDefaults } from '../../../../shared/common/platforms.ts';
import { requireSameAccount } from '../../answers/account.ts';
import { platformNamed } from '../../platforms/index.ts';
import type { Step, StepContext } from '../../runs/run.ts';
import { namesIn } from '../../../../shared/node/storage/files.ts';
import type { CloudPlan, RunOptions } from '../begin.ts';
import type { ClusterRecord, ClusterStore } from '../store.ts';
import { isInCloud } from '../summary.ts';
import { EtcdKey } from '../secrets/etcd-key.ts';
import { keepInputs, refuseLosingCopies, removeOpenedFiles, withAllCopies } from '../secrets/inputs.ts';
import { CloudManagement } from './management.ts';
import { sealedSystem } from '../secrets/sealed-system.ts';
import { isKind } from '../view/view.ts';

/** Wherever a template puts its credentials, it is in one of these. */
function holdsCredentials(manifest: Manifest): boolean {
  return isKind(manifest, NAMESPACE) || isKind(manifest, SECRET) || manifest.kind.endsWith('Identity');
}

export function refuseLocal(store: ClusterStore, record: ClusterRecord): void {
  if (isInCloud(record)) return;
  throw new InputError(
    'not-cloud',
    `"${store.name}" runs on this machine, and that is only for a cluster in a cloud.`,
    {
      remedy: 'To change a local cluster, delete it and create another.',
    },
  );
}

type SavedState = Partial<Pick<Saved, 'passphrase' | 'needsMigration'>>;

/** What the steps of one run on a cloud cluster share: its whole answers and, once started, its system. */
export class CloudSession {
  readonly store: ClusterStore;
  /** With their secrets, and with our copies in place of the user's files. */
  #answers: Answers;
  #saved: SavedState;
  #management: CloudManagement | undefined;
  #manifests: Promise<Manifest[]> | undefined;

  /** Throws `secrets-needed` if they are kept nowhere and were not given. */
  static async open(store: ClusterStore, record: ClusterRecord, { secrets, ask }: RunOptions): Promise<CloudSession> {
    refuseLocal(store, record);
    const saved = await savedSecrets(store);
    const answers = await withAllCopies(store, record.answers, saved);
    const whole = await loadSecrets(store, { answers }, { given: secrets, ask, saved });
    return new CloudSession(store, whole, saved);
  }

  constructor(store: ClusterStore, answers: Answers, saved: SavedState) {
    this.store = store;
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

  get management(): CloudManagement {
    if (!this.#management) throw new Error('The system has not been started.');
    return this.#management;
  }

  manifests(): Promise<Manifest[]> {
    return (this.#manifests ??= platformNamed(this.answers.platform).manifests(this.answers));
  }

  plan(steps: Step[], afterwards?: CloudPlan['afterwards']): CloudPlan {
    const finish: CloudPlan['afterwards'] = async (outcome) => {
      await removeOpenedFiles(this.store);
      await afterwards?.(outcome);
    };
    return { steps, answers: this.answers, afterwards: finish };
  }

  /** Builds what is missing and starts the system. A cluster that is in it gets today's credentials. */
  startSteps(purpose: 'build' | 'delete', { credentials = true } = {}): Step[] {
    const missing = missingComponents(platformNamed(this.answers.platform).components(this.answers));
    const build: Step = {
      id: 'components',
      title: 'Build the provider',
      untimed: true,
      run: (context) => installMissing(missing, context),
    };
    const start: Step = {
      id: 'system',
      title: 'Start Cluster API',
      run: (context) => this.#start(context, purpose, credentials),
    };
    return missing.length > 0 ? [build, start] : [start];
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

  /** Ends a run that changed the cluster. What is recorded is what is there, since a template may fix its own counts. */
  settleStep(): Step {
    const finish = this.finishStep({ phase: 'created', scale: undefined });
    const run = async (context: StepContext): Promise<void> => {
      await this.management.saveKubeconfig();
      const { controlPlane, pools } = this.management.view;
      const { answers } = await this.store.record();
      const actual = {
        kubernetesVersion: controlPlane?.spec.version ?? answers.kubernetesVersion,
        controlPlanes: controlPlane?.spec.replicas ?? answers.controlPlanes,
        workers: pools.reduce((sum, { spec }) => sum + (spec.replicas ?? 0), 0),
      };
      await this.store.update({ answers: { ...answers, ...actual } });
      await finish.run(context);
    };
    return { ...finish, run };
  }

  async #start(context: StepContext, purpose: 'build' | 'delete', withCredentials: boolean): Promise<void> {
    await this.migrate(context.note);
    const { store, answers } = this;
    const { submitted, phase } = await store.record();
    // An etcd that was cut off in its first moments may be half made, and as yet it holds nothing.
    if (!submitted && phase === 'creating') await rm(store.system, { recursive: true, force: true });
    // A new, empty etcd would pass for a cluster that has been deleted.
    if (submitted && (await namesIn(join(store.system, 'etcd'))).length === 0) {
      throw new SlipwayError(
        'state-damaged',
        `${join(store.system, 'etcd')} is missing, and with it the record of what is in the cloud.`,
        {
          remedy: `Restore a backup. Or remove the cluster by hand in the cloud, and then run \`slipway cluster delete ${store.name} --abandon\`.`,
        },
      );
    }
    const platform = platformNamed(answers.platform);
    const setting = { folder: store.folder, purpose, answers };
    await requireSameAccount(answers, setting, context.signal);
    const controllers = await platform.controllers(setting);
    const manifests = await this.manifests();
    const sealed = await sealedSystem(context, await this.etcdKey(), answers, manifests);
    this.#management = new CloudManagement(context, store, { controllers, ...sealed.options });
    await this.#management.start(submitted && withCredentials ? manifests.filter(holdsCredentials) : []);
    await sealed.follow(this.#management);
    const refresh = submitted && withCredentials ? (await platform.account?.provider())?.refresh : undefined;
    if (!refresh) return;
    await this.management.retryTransient('the account to be brought up to date', (signal) =>
      refresh(this.management.client, withDefaults(answers, platform.info), signal),
    );
  }

  /** Format 1 has plain copies of key files, and no passphrase for etcd's key. */
  async migrate(note: StepContext['note']): Promise<void> {
    if (!this.#saved.needsMigration) return;
    const { store, answers } = this;
    const record = await store.record();
    const storage = record.secrets ?? 'file';
    try {
      if (storage === 'ask') await refuseLosingCopies(record.answers, answers);
      const kept = await keepInputs(store, answers, storage);
      this.#saved = kept;
      this.#answers = await withAllCopies(store, answers, kept);
    } catch (error) {
      if (!(error instanceof SlipwayError)) throw error;
      note(`The state folder still holds credentials in the clear. ${error.message} ${error.remedy}`);
    }
  }
}
