import type { ApplicationRecord } from '../../shared/common/models/records.ts';
import { parsePodSpec, type PodSpec } from '../podspec/parse.ts';
import { StoredDocument } from '../store/document.ts';
import type { Home } from '../store/home.ts';
import type { PodSpecs } from '../uniter/host.ts';
import { type PodSpecText, StampedPodSpec } from '../uniter/unit-state.ts';

/** The pod spec that a leader last committed. */
export class PodSpecStore implements PodSpecs {
  readonly #document: StoredDocument<StampedPodSpec>;
  readonly #onCommit: (signal: AbortSignal) => Promise<void>;
  #current: StampedPodSpec | undefined;

  constructor(home: Home, onCommit: (signal: AbortSignal) => Promise<void>) {
    this.#document = new StoredDocument(home, 'pod-spec', StampedPodSpec);
    this.#onCommit = onCommit;
  }

  async load(signal: AbortSignal): Promise<void> {
    this.#current = await this.#document.load(signal);
  }

  current(): StampedPodSpec | undefined {
    return this.#current;
  }

  validate({ spec, resources }: PodSpecText, { charm, trust }: ApplicationRecord): void {
    parsePodSpec(spec, resources, { charm: charm.info, trust });
  }

  /** Trust is left to whoever makes the objects, since the user may withdraw it at any time. */
  parsed({ charm }: ApplicationRecord): PodSpec | undefined {
    const text = this.#current;
    return text && parsePodSpec(text.spec, text.resources, { charm: charm.info, trust: true });
  }

  async commit(spec: StampedPodSpec, signal: AbortSignal): Promise<void> {
    await this.load(signal);
    if (spec.stamp > (this.#current?.stamp ?? 0)) {
      await this.#document.save(spec, signal);
      this.#current = spec;
    }
    await this.#onCommit(signal);
  }

  async delete(signal: AbortSignal): Promise<void> {
    await this.#document.delete(signal);
    this.#current = undefined;
  }
}
