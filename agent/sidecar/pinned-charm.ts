import { existsSync, readFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { ApplicationRecord, isUnitDying } from '../../shared/common/models/records.ts';
import { charmVersionOf } from '../../shared/node/juju/sidecar-pod.ts';
import type { PodIdentity } from './pod-identity.ts';

/**
 * A pod runs the one charm that it was made for. After a refresh it goes on with that one until Kubernetes replaces
 * it, which a charm that upgrades its units in turn may hold off for long.
 */
export class PinnedCharm {
  readonly #pod: Pick<PodIdentity, 'unit' | 'charmVersion'>;
  readonly #path: string;
  /** The last record that named the pod's charm. */
  #pinned: ApplicationRecord | undefined;

  constructor(pod: Pick<PodIdentity, 'unit' | 'charmVersion'>, path: string) {
    this.#pod = pod;
    this.#path = path;
    if (existsSync(path)) this.#pinned = ApplicationRecord.parse(JSON.parse(readFileSync(path, 'utf8')));
  }

  /** The record as this pod must see it. `undefined` if the pod came too late, or too early, to learn its charm. */
  within(latest: ApplicationRecord): ApplicationRecord | undefined {
    if (charmVersionOf(latest) === this.#pod.charmVersion) {
      if (!this.#pinned) writeFileAtomic.sync(this.#path, JSON.stringify(latest), { mode: 0o600 });
      return (this.#pinned = latest);
    }
    if (!this.#pinned) return undefined;
    const { charm, resources, files, storage } = this.#pinned;
    const { revision } = isUnitDying(this.#pod.unit, latest) ? latest : this.#pinned;
    return { ...latest, charm, resources, files, storage, revision };
  }
}
