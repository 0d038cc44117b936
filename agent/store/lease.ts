import { Semaphore } from '../../shared/node/async/semaphore.ts';
import { retryOnConflict } from '../../shared/node/kube/client.ts';
import { type KubeObject, LEASE, reference } from '../../shared/node/kube/objects.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import { watchKind } from '../../shared/node/kube/watch.ts';
import { Bell } from '../engine/bell.ts';
import type { Clock } from '../engine/clock.ts';
import type { LeaderLease } from '../uniter/leadership.ts';
import { type Home, metadataIn } from './home.ts';

interface Lease extends KubeObject {
  spec: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string; leaseTransitions?: number };
}

/**
 * Lease `<application>-leader`. It has expired once this process has seen it unchanged for its whole duration, so no
 * two clocks need to agree, and after a restart the last leader is the first to get it.
 */
export class KubernetesLease implements LeaderLease {
  readonly #home: Home;
  readonly #clock: Clock;
  readonly #ref: KubeObject;
  readonly #changes = new Bell();
  /** Kept when the Lease is deleted, since its holder was promised the whole duration. */
  #seen: { holder: string; version: string | undefined; until: number } | undefined;
  readonly #mutex = new Semaphore(1);

  constructor(home: Home, clock: Clock) {
    this.#home = home;
    this.#clock = clock;
    this.#ref = reference(LEASE, `${home.application}-leader`, home.namespace);
  }

  /** Lets followers learn of a release at once. */
  watch(onHolder: (unit: string | undefined) => void, signal: AbortSignal): void {
    const { name, namespace } = this.#ref.metadata;
    const listener = ([lease]: Lease[]): void => {
      onHolder(lease?.spec.holderIdentity || undefined);
      // Read afresh: this event may be older than a claim that was made here since.
      this.#mutex.run(() => this.#read(signal)).catch(() => undefined);
    };
    watchKind(this.#home.kube, { ...LEASE, namespace, fieldSelector: `metadata.name=${name}` }, listener, signal);
  }

  claim(unit: string, durationMs: number, signal: AbortSignal): Promise<{ since: number } | undefined> {
    return this.#change(async (lease) => {
      const since = this.#clock.elapsed();
      if (this.#seen && this.#seen.holder !== unit && this.#remainingMs() > 0) return undefined;
      const changesHands = lease !== undefined && lease.spec.holderIdentity !== unit;
      const spec = {
        holderIdentity: unit,
        leaseDurationSeconds: Math.ceil(durationMs / 1000),
        renewTime: new Date(this.#clock.now()).toISOString().replace('Z', '000Z'),
        leaseTransitions: (lease?.spec.leaseTransitions ?? 0) + Number(changesHands),
      };
      await this.#write(lease, spec, signal);
      return { since };
    }, signal);
  }

  async untilFree(signal: AbortSignal): Promise<void> {
    for (let ms = this.#remainingMs(); ms > 0; ms = this.#remainingMs())
      await this.#changes.wait(this.#changes.rings, signal, { clock: this.#clock, ms });
  }

  release(unit: string, signal: AbortSignal): Promise<void> {
    return this.#change(async (lease) => {
      if (lease?.spec.holderIdentity === unit) await this.#write(lease, { ...lease.spec, holderIdentity: '' }, signal);
    }, signal);
  }

  delete(signal: AbortSignal): Promise<void> {
    return retryTransient(() => this.#home.kube.delete(this.#ref, signal), signal);
  }

  #remainingMs(): number {
    return this.#seen?.holder ? this.#seen.until - this.#clock.elapsed() : 0;
  }

  /** Starts again whenever someone else wrote first. */
  #change<Result>(change: (lease: Lease | undefined) => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const attempt = (): Promise<Result> => this.#mutex.run(async () => change(await this.#read(signal)));
    return retryOnConflict(() => retryTransient(attempt, signal));
  }

  async #read(signal: AbortSignal): Promise<Lease | undefined> {
    const lease = await this.#home.kube.find<Lease>(this.#ref, signal);
    if (lease) this.#observe(lease);
    return lease;
  }

  async #write(before: Lease | undefined, spec: Lease['spec'], signal: AbortSignal): Promise<void> {
    const { kube } = this.#home;
    const lease = { ...LEASE, metadata: before?.metadata ?? metadataIn(this.#home, this.#ref.metadata.name), spec };
    this.#observe(await (before ? kube.replace(lease, signal) : kube.create(lease, signal)));
  }

  #observe({ metadata, spec }: Lease): void {
    if (metadata.resourceVersion === this.#seen?.version) return;
    const until = this.#clock.elapsed() + (spec.leaseDurationSeconds ?? 0) * 1000;
    this.#seen = { holder: spec.holderIdentity ?? '', version: metadata.resourceVersion, until };
    this.#changes.ring();
  }
}
