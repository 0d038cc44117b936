import { applicationOf } from '../../shared/common/models/names.ts';
import { compareOwners, type DataBag, MAX_BAG_BYTES } from '../../shared/common/models/relations.ts';
import { hasMoved, moveAddress } from './addresses.ts';
import { changedKeys, setValue, type Values } from './bag.ts';
import {
  findMembership,
  type Membership,
  type RelationChange,
  type RelationEvent,
  type RelationStore,
} from './relation.ts';

export interface SessionOptions {
  store: Pick<RelationStore, 'read'>;
  unit: string;
  /** The hook's own copy, changed in place. */
  data: { relations: Membership[] };
  /** The relation that the hook is about, if any. */
  event: RelationEvent | undefined;
  /** The pod's address, or empty. */
  podAddress: string;
  serviceAddress: () => Promise<string | undefined>;
  now: () => number;
  signal: AbortSignal;
}

interface Draft {
  relation: number;
  owner: string;
  values: Values;
}

/** The relations as one hook sees them: at one moment, and with its own changes, which nobody else sees yet. */
export class RelationSession {
  readonly #options: SessionOptions;
  readonly #stored: DataBag[];
  readonly #drafts: Draft[] = [];

  static async open(options: SessionOptions): Promise<RelationSession> {
    const { store, data, event, signal } = options;
    const ids = new Set([...data.relations, ...(event ? [event] : [])].map(({ id }) => id));
    const session = new RelationSession(options, (await store.read([...ids], signal)).bags);
    if (event) session.#take(event);
    await session.#followAddress();
    return session;
  }

  private constructor(options: SessionOptions, stored: DataBag[]) {
    this.#options = options;
    this.#stored = stored;
  }

  /** Leaves out the relation that is being broken, although `find` still has it. */
  current(): Membership[] {
    return this.#options.data.relations.filter(({ id }) => !this.#is('broken', id)).sort((a, b) => a.id - b.id);
  }

  find(text: string): Membership | undefined {
    return findMembership(this.#options.data.relations, text);
  }

  units({ members }: Membership): string[] {
    return Object.keys(members).sort(compareOwners);
  }

  async read({ id, remote }: Membership, owner: string, isLeader: () => Promise<boolean>): Promise<Values> {
    const { unit } = this.#options;
    if (owner !== unit && applicationOf(owner) !== remote) {
      if (owner !== applicationOf(unit)) throw new Error(`permission denied: "${owner}" is not at the other end`);
      if (!(await isLeader())) throw new Error('permission denied: this unit is not the leader');
    }
    return this.#draft(id, owner)?.values ?? this.#storedValues(id, owner);
  }

  /** All or nothing. An empty value deletes its key. */
  write({ id }: Membership, owner: string, pairs: [string, string][]): void {
    const values = new Map(this.#draft(id, owner)?.values ?? this.#storedValues(id, owner));
    for (const [key, value] of pairs) setValue(values, key, value);
    if (Buffer.byteLength(JSON.stringify([...values])) > MAX_BAG_BYTES)
      throw new Error(`the relation data of "${owner}" is over ${MAX_BAG_BYTES / 1024} KiB, which is the limit`);
    this.#edit(id, owner).values = values;
  }

  /** What to commit. Ends the session. */
  close(): RelationChange[] {
    const { unit, data, event, now } = this.#options;
    const changes = this.#drafts.flatMap(({ relation, owner, values }): RelationChange[] => {
      const enters = owner === unit && this.#is('created', relation);
      const keys = changedKeys(this.#storedValues(relation, owner), values);
      const stamp = Math.max(now(), (this.#bag(relation, owner)?.version ?? 0) + 1);
      return enters || keys.length > 0 ? [{ relation, owner, writer: unit, stamp, enters, keys }] : [];
    });
    // The application's bag first, so that whoever sees a unit enter can also read what it set for its application.
    changes.sort((a, b) => Number('owner' in a && a.owner === unit) - Number('owner' in b && b.owner === unit));
    data.relations = this.current();
    return event?.kind === 'broken' ? [...changes, { leave: event.id, unit }] : changes;
  }

  #take({ id, endpoint, remote, kind, unit, entered = 0 }: RelationEvent): void {
    const { relations } = this.#options.data;
    if (kind === 'created') {
      relations.push({ id, endpoint, remote, members: {}, version: 0, address: { pod: '', ingress: '' } });
      this.#edit(id, this.#options.unit);
    }
    const membership = relations.find((one) => one.id === id);
    if (!membership) return;
    if (kind === 'joined' && unit) membership.members[unit] = { entered, version: 0 };
    if (kind === 'departed' && unit) delete membership.members[unit];
    const told = unit ? membership.members[unit] : membership;
    if (kind === 'changed' && told) told.version = this.#bag(id, unit ?? remote)?.version ?? 1;
  }

  async #followAddress(): Promise<void> {
    const { unit, podAddress, serviceAddress } = this.#options;
    const moved = this.current().filter((one) => this.#is('created', one.id) || hasMoved(one, podAddress));
    if (moved.length === 0) return;
    const ingress = (await serviceAddress()) ?? podAddress;
    for (const membership of moved) {
      moveAddress(this.#edit(membership.id, unit).values, membership.address.ingress, ingress);
      membership.address = { pod: podAddress, ingress };
    }
  }

  #is(kind: RelationEvent['kind'], id: number): boolean {
    const { event } = this.#options;
    return event?.kind === kind && event.id === id;
  }

  #bag(relation: number, owner: string): DataBag | undefined {
    return this.#stored.find((bag) => bag.relation === relation && bag.owner === owner);
  }

  #storedValues(relation: number, owner: string): Values {
    const isInherited = owner === this.#options.unit && this.#is('created', relation);
    return new Map(isInherited ? [] : this.#bag(relation, owner)?.values);
  }

  #draft(relation: number, owner: string): Draft | undefined {
    return this.#drafts.find((draft) => draft.relation === relation && draft.owner === owner);
  }

  #edit(relation: number, owner: string): Draft {
    const existing = this.#draft(relation, owner);
    const draft = existing ?? { relation, owner, values: this.#storedValues(relation, owner) };
    if (!existing) this.#drafts.push(draft);
    return draft;
  }
}
