// What a move has done so far. Each stage is written before the work that it names.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { SlipwayError } from '../../../../../shared/common/errors.ts';
import { StoredFormat } from '../../../../../shared/node/storage/stored.ts';
import type { ClusterStore } from '../../store.ts';

const Reference = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.object({ name: z.string(), namespace: z.optional(z.string()), uid: z.optional(z.string()) }),
});

const Place = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('directory'), directory: z.string() }),
  z.object({
    kind: z.literal('cluster'),
    /** None means the cluster itself. */
    kubeconfig: z.optional(z.string()),
    context: z.optional(z.string()),
    /** The UID of its kube-system, which tells it from another cluster behind the same kubeconfig. */
    uid: z.optional(z.string()),
  }),
]);
export type Place = z.infer<typeof Place>;
export type ClusterPlace = Extract<Place, { kind: 'cluster' }>;

const Entry = z.object({
  /** Marks the copies that this move makes. */
  id: z.string(),
  /** The other end, in either direction. */
  place: Place,
  direction: z.enum(['out', 'back']),
  /**
   * `preparing`: the source is untouched. `copying`: the source may be paused, and the target may hold paused copies.
   * `released`: the copy is whole and may be running, so the source must never be unpaused.
   */
  stage: z.enum(['preparing', 'copying', 'released']),
  /** What was sent out, owners first. */
  sent: z.array(Reference),
  /** On the way back: what to remove from the other cluster, owners first. */
  taken: z.optional(z.array(Reference)),
});
export type JournalEntry = z.infer<typeof Entry>;
const entries = new StoredFormat(1, Entry);

export class Journal {
  readonly #store: ClusterStore;
  #entry: JournalEntry;

  /** Nothing is stored until `write`. */
  constructor(store: ClusterStore, entry: JournalEntry) {
    this.#store = store;
    this.#entry = entry;
  }

  static async read(store: ClusterStore): Promise<Journal> {
    const entry = await entries.read(pathIn(store));
    if (entry) return new Journal(store, entry);
    throw new SlipwayError('state-damaged', `${pathIn(store)} is missing, so it is unknown who manages the cluster.`, {
      remedy: 'Restore the cluster from a backup.',
    });
  }

  get entry(): JournalEntry {
    return this.#entry;
  }

  /** From the first write on, no other operation starts the cluster's system. */
  async write(change: Partial<JournalEntry> = {}): Promise<void> {
    // In memory first: a write that fails may still have reached the disk.
    this.#entry = { ...this.#entry, ...change };
    await entries.write(pathIn(this.#store), this.#entry);
    await this.#store.update({ phase: 'moving' });
  }
}

const pathIn = (store: ClusterStore): string => join(store.folder, 'move.json');
