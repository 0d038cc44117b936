// A cluster's add-ons during a run: what create, upgrade and `addon add` share.
import type { Answers } from '../../../../shared/common/answers.ts';
import { formatDuration } from '../../../../shared/common/duration.ts';
import { codeOf, messageOf } from '../../../../shared/common/errors.ts';
import { withDefaults } from '../../../../shared/common/platforms.ts';
import { watchUntil } from '../../../../shared/node/async/wait.ts';
import type { Kube } from '../../../../shared/node/kube/client.ts';
import { connectWithKubeconfig } from '../../../../shared/node/kube/load-kubeconfig.ts';
import type { KubeObject } from '../../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../../shared/node/kube/retry.ts';
import { watchKinds } from '../../../../shared/node/kube/watch.ts';
import { type Addon, type AddonOffer, allIn, NO_ADDONS, wantedIn } from '../../addons/addon.ts';
import { claim, deliver, objectsOf } from '../../addons/deliver.ts';
import { OBSERVED, observeAddon, readObserved } from '../../addons/observe.ts';
import { keptNote } from '../../addons/prune.ts';
import { platformNamed } from '../../platforms/index.ts';
import type { StepContext } from '../../runs/run.ts';
import { absenceOf } from '../absence.ts';
import type { ClusterStore } from '../store.ts';
import { readKubeconfig } from '../workloads.ts';

/** How long a create or an upgrade waits for an add-on that the cluster can live without. */
const PATIENCE_MS = 5 * 60_000;

export type Progress = Pick<StepContext, 'signal' | 'waitingFor' | 'note' | 'log'>;

export class ClusterAddons {
  readonly store: ClusterStore;
  /** With their defaults. */
  readonly answers: Answers;
  readonly #offer: AddonOffer;

  static async of(store: ClusterStore, given: Answers): Promise<ClusterAddons> {
    const { info, addons } = platformNamed(given.platform);
    const answers = withDefaults(given, info);
    return new ClusterAddons(store, answers, (await addons?.(answers)) ?? NO_ADDONS);
  }

  constructor(store: ClusterStore, answers: Answers, offer: AddonOffer) {
    this.store = store;
    this.answers = answers;
    this.#offer = offer;
  }

  get offered(): Addon[] {
    return allIn(this.#offer);
  }

  /** What a create delivers. */
  get wanted(): Addon[] {
    return wantedIn(this.#offer, this.answers);
  }

  connect(): Promise<Kube> {
    return connectWithKubeconfig(this.store.kubeconfig);
  }

  /** A refused connection would not say that the cluster is stopped, or not yet made. */
  async connectIfRunning(): Promise<Kube> {
    const absence = await absenceOf(this.store.name);
    if (absence) throw absence;
    await readKubeconfig(this.store.name);
    return this.connect();
  }

  /** Those that the cluster has and that are ours to update. Any other that it has gets a note, and stops no run. */
  async updatable(
    kube: Kube,
    { signal, note }: Pick<Progress, 'signal' | 'note'>,
    among = this.offered,
  ): Promise<Addon[]> {
    const live = await readObserved(kube, signal);
    const updatable: Addon[] = [];
    for (const addon of among) {
      const { state, problem, changedBy } = observeAddon(addon, live);
      if (state === 'absent') continue;
      const obstacle =
        (changedBy && `${changedBy} has changed its images.`) ??
        (state === 'unknown' ? problem : await this.#otherOwner(kube, addon, signal));
      const command = `slipway addon add ${addon.name} --cluster ${this.store.name}`;
      if (obstacle)
        note(`The add-on ${addon.name} is left as it is. ${obstacle} To have Slipway's, run \`${command}\`.`);
      else updatable.push(addon);
    }
    return updatable;
  }

  async #otherOwner(kube: Kube, addon: Addon, signal: AbortSignal): Promise<string | undefined> {
    try {
      await claim(kube, addon, await objectsOf(addon, this.answers), signal);
      return undefined;
    } catch (error) {
      if (codeOf(error) !== 'not-ours') throw error;
      return messageOf(error);
    }
  }

  /** Repeats `attempt` while the API server is starting or busy. */
  async reaching<Value>(what: string, context: Progress, attempt: (kube: Kube) => Promise<Value>): Promise<Value> {
    const { signal, waitingFor, log } = context;
    const kube = await this.connect();
    waitingFor(what);
    return retryTransient(
      () => attempt(kube),
      signal,
      (error) => {
        waitingFor(`${what} (${messageOf(error)})`);
        log({ time: Date.now(), source: 'slipway', level: 'warn', text: messageOf(error) });
      },
    );
  }

  async deliver(addons: readonly Addon[], context: Progress): Promise<void> {
    for (const addon of addons) {
      const kept = await this.reaching(`the add-on ${addon.name} to be accepted`, context, (kube) =>
        deliver(kube, addon, this.answers, context.signal),
      );
      if (kept.length > 0) context.note(`The add-on ${addon.name} no longer has some objects. ${keptNote(kept)}`);
    }
  }

  async untilReady(
    addons: readonly Addon[],
    { signal, waitingFor }: Pick<Progress, 'signal' | 'waitingFor'>,
  ): Promise<void> {
    if (addons.length === 0) return;
    const kube = await this.connect();
    const onProblem = (problem: string): void => waitingFor(`the add-ons to be ready (${problem})`);
    const kinds = OBSERVED.map((kind) => ({ ...kind, onProblem }));
    await watchUntil<KubeObject[], boolean>(
      (listener, watching) => watchKinds(kube, kinds, listener, watching),
      (live) =>
        addons.every((addon) => {
          const { state, problem = 'it is not there' } = observeAddon(addon, live);
          if (state !== 'ready') waitingFor(`the add-on ${addon.name} to be ready (${problem})`);
          return state === 'ready';
        }),
      signal,
    );
  }

  /** A working cluster is not left unfinished for an add-on that it can live without: that one gets a note. */
  async settle(addons: readonly Addon[], context: Progress): Promise<void> {
    await this.untilReady(
      addons.filter(({ essential }) => essential),
      context,
    );
    const rest = addons.filter(({ essential }) => !essential);
    const patience = AbortSignal.timeout(PATIENCE_MS);
    let last = '';
    const waitingFor = (what: string): void => context.waitingFor((last = what));
    try {
      await this.untilReady(rest, { waitingFor, signal: AbortSignal.any([context.signal, patience]) });
    } catch (error) {
      if (context.signal.aborted || !patience.aborted) throw error;
      context.note(
        `Stopped waiting after ${formatDuration(PATIENCE_MS)} for ${last}. \`slipway addon list --cluster ${this.store.name}\` shows how it goes on.`,
      );
    }
  }
}
