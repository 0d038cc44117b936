// Only the cluster's own controllers can remove its load balancers and disks, so that comes before its machines go.
import {
  type ClusterContents,
  listed,
  describeResource,
  describeVolume,
} from '../../../../../shared/common/cluster-contents.ts';
import { InputError, SlipwayError } from '../../../../../shared/common/errors.ts';
import { hasStatus, type Kube } from '../../../../../shared/node/kube/client.ts';
import { retryTransient } from '../../../../../shared/node/kube/retry.ts';
import { isOnNodes, PROVISIONED_BY, type Volume } from '../../../../../shared/node/kube/volumes.ts';
import { pause } from '../../../../../shared/node/async/wait.ts';
import type { StepContext } from '../../../runs/run.ts';
import { connectToOwn, type Inventory, lookInto, takeInventory } from '../../inventory.ts';
import type { ClusterStore } from '../../store.ts';
import { type Deletion, type DiskRules, leftoversOf, refuseUncovered, saveDeletion } from './deletion.ts';
import { freeze, thaw } from './freeze.ts';
import { VolumeRelease } from './release-volumes.ts';

const PASS_MS = 1000;
/** These apply only to a cluster that answered when the delete began. */
const LIST_RETRIES = 3;

/** Does what can be done now. Returns what it then waits for, or nothing when it is done. */
type Pass = (inventory: Inventory, signal: AbortSignal) => Promise<string | undefined>;

function someOf(names: readonly string[]): string {
  return names.length > 3 ? `${names.slice(0, 3).join(', ')} and ${names.length - 3} more` : names.join(', ');
}

/** Keeps `deletion` and its file up to date as it goes. */
export class Release {
  readonly #context: StepContext;
  readonly #store: ClusterStore;
  readonly #rules: DiskRules;
  readonly #deletion: Deletion;
  readonly #limitMs: number;

  /** `limitMs` is for each wait. */
  constructor(context: StepContext, store: ClusterStore, rules: DiskRules, deletion: Deletion, limitMs: number) {
    this.#context = context;
    this.#store = store;
    this.#rules = rules;
    this.#deletion = deletion;
    this.#limitMs = limitMs;
  }

  /** Decides again from the live state, and changes nothing. */
  async check(): Promise<ClusterContents> {
    const { signal, waitingFor } = this.#context;
    waitingFor('the cluster to list them');
    const look = (): Promise<ClusterContents> => lookInto(this.#store, this.#rules.holders, signal);
    let contents = await look();
    for (let more = this.#deletion.unchecked ? 0 : LIST_RETRIES; contents.unchecked && more > 0; more--)
      contents = await pause(PASS_MS, signal).then(look);
    this.#refuseUncovered(contents);
    return contents;
  }

  async carryOut(contents: ClusterContents): Promise<void> {
    const { unchecked, loadBalancers, volumes } = contents;
    await this.#record({ unchecked });
    if (unchecked) return this.#context.note(unchecked);
    await this.#record({ left: leftoversOf(contents, this.#deletion.storage) });
    if (loadBalancers.length + volumes.length > 0) await this.#empty(contents);
    await this.#record({ isReleased: true });
  }

  async #empty({ loadBalancers, volumes }: ClusterContents): Promise<void> {
    const { note, signal } = this.#context;
    const kube = await connectToOwn(this.#store);
    try {
      await this.#repeat(kube, (_, until) => freeze(kube, until).then(() => undefined));
      for (const one of loadBalancers) note(`Removing the load balancer of ${describeResource(one)}.`);
      await this.#repeat(kube, (inventory, until) => this.#removeLoadBalancers(kube, inventory, until));
      for (const volume of volumes) {
        const isKept = this.#deletion.storage === 'keep' || (volume.isStatic && !volume.goesWith);
        note(`${isKept ? 'Keeping' : 'Destroying'} the volume ${describeVolume(volume)}.`);
      }
      await this.#releaseVolumes(kube, volumes.length > 0);
    } catch (error) {
      // The user may now want to run pods on the volumes, to copy their data.
      if (!signal.aborted) await thaw(kube, AbortSignal.timeout(10_000)).catch(() => undefined);
      throw error;
    }
  }

  async #removeLoadBalancers(kube: Kube, inventory: Inventory, signal: AbortSignal): Promise<string | undefined> {
    for (const service of inventory.loadBalancers)
      if (!service.metadata.deletionTimestamp) await kube.delete(service, signal, { uid: service.metadata.uid });
    const names = inventory.contents.loadBalancers.map(({ name }) => name);
    return names.length > 0 ? `the cloud controller to remove the load balancer of ${someOf(names)}` : undefined;
  }

  async #releaseVolumes(kube: Kube, hasVolumes: boolean): Promise<void> {
    const release = new VolumeRelease(kube);
    const isToDestroy = ({ metadata }: Volume): boolean =>
      this.#deletion.storage === 'destroy' && metadata.annotations?.[PROVISIONED_BY] !== undefined;
    let held: string[] | undefined = hasVolumes ? undefined : [];
    await this.#repeat(kube, async ({ volumes, contents }, signal) => {
      const named = (some: Volume[]): string[] =>
        contents.volumes.filter(({ uid }) => some.some(({ metadata }) => metadata.uid === uid)).map(describeVolume);
      const disks = volumes.filter((volume) => !isOnNodes(volume));
      const toDestroy = disks.filter(isToDestroy);
      held = named(
        await release.pass(
          disks.filter((disk) => !isToDestroy(disk)),
          toDestroy,
          signal,
        ),
      );
      if (held.length > 0) return `${someOf(held)} to be detached`;
      return toDestroy.length > 0 ? `the driver to destroy ${someOf(named(toDestroy))}` : undefined;
    });
    if (held?.length === 0 || this.#rules.sparesAttachedDisks) return;
    const lines = held ? listed('These volumes are still attached, and could go with their machines:', held) : [];
    throw new SlipwayError(
      'still-attached',
      lines.join('\n') || 'The cluster stopped answering before its disks were detached.',
      {
        remedy:
          'No machine was deleted. Repair the CSI driver, or detach the disks in the cloud’s console and remove their VolumeAttachments’ finalizers. Then resume.',
      },
    );
  }

  /** Gives up at the limit, since a broken controller must not keep the machines running. `left` then says what stays. */
  async #repeat(kube: Kube, pass: Pass): Promise<void> {
    const limit = AbortSignal.timeout(this.#limitMs);
    const signal = AbortSignal.any([this.#context.signal, limit]);
    const once = async (): Promise<string | undefined> => {
      const inventory = await takeInventory(kube, this.#rules.holders, signal);
      this.#refuseUncovered(inventory.contents);
      await this.#record({ left: leftoversOf(inventory.contents, this.#deletion.storage) });
      return pass(inventory, signal).catch((error: unknown) =>
        hasStatus(error, 404, 409) ? 'the cluster to settle' : Promise.reject(error),
      );
    };
    let wait: string | undefined = 'the cluster to answer';
    try {
      while ((wait = await retryTransient(once, signal))) {
        this.#context.waitingFor(wait);
        await pause(PASS_MS, signal);
      }
    } catch (error) {
      if (this.#context.signal.aborted || !limit.aborted || error instanceof InputError) throw error;
      this.#context.note(`Gave up waiting for ${wait}.`);
    }
  }

  #refuseUncovered(contents: ClusterContents): void {
    const { storage, covered } = this.#deletion;
    refuseUncovered(
      this.#store.name,
      contents,
      this.#rules,
      storage,
      covered.map(({ uid }) => uid),
    );
  }

  async #record(change: Partial<Deletion>): Promise<void> {
    const before = JSON.stringify(this.#deletion);
    if (JSON.stringify(Object.assign(this.#deletion, change)) !== before)
      await saveDeletion(this.#store, this.#deletion);
  }
}
