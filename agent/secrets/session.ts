import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { applicationOf } from '../../shared/common/models/names.ts';
import type { Hook } from '../uniter/hook.ts';
import type { Consumed } from '../uniter/unit-state.ts';
import { nextRotation, REPEAT_MS } from './schedule.ts';
import {
  type Caller,
  isOwner,
  isOwnOf,
  mayRead,
  newestOf,
  type RotatePolicy,
  type Secret,
  type SecretBackend,
  type SecretChange,
  type SecretContent,
  secretIdOf,
} from './secret.ts';

export interface SessionOptions {
  backend: SecretBackend;
  caller: Caller;
  modelUuid: string;
  /** The hook's own copy, changed in place. */
  consumed: Record<string, Consumed>;
  now: () => number;
  signal: AbortSignal;
}

export interface SecretUpdate {
  label?: string;
  description?: string;
  rotate?: RotatePolicy;
  /** `null` cancels. */
  expiresAt?: number | null;
  content?: SecretContent;
}

/** The secrets as one hook sees them: with its own changes, which nobody else sees until they are committed. */
export class SecretSession {
  readonly #options: SessionOptions;
  readonly #stored: Secret[];
  readonly #secrets: Map<string, Secret>;
  readonly #newContent = new Map<string, SecretContent>();
  readonly #removed = new Set<string>();

  static async open(options: SessionOptions): Promise<SecretSession> {
    return new SecretSession(options, await options.backend.list(options.signal));
  }

  private constructor(options: SessionOptions, stored: Secret[]) {
    this.#options = options;
    this.#stored = stored;
    this.#secrets = new Map(structuredClone(stored).map((secret) => [secret.id, secret]));
  }

  /** By URI if there is one, else by label. `ops` looks for "not found", so no other error may say it. */
  find(uri: string | undefined, label?: string): Secret {
    const { modelUuid, caller } = this.#options;
    const secret = uri ? this.#secrets.get(secretIdOf(modelUuid, uri) ?? '') : this.#labelled(label ?? '');
    if (!secret) throw new Error(uri ? `secret "${uri}" not found` : `secret with label "${label}" not found`);
    if (!mayRead(secret, caller)) throw new Error('permission denied: the secret is not granted to this unit');
    return secret;
  }

  findOwned(uri: string | undefined, label?: string): Secret {
    const secret = this.find(uri, label);
    const { caller } = this.#options;
    if (isOwner(secret, caller)) return secret;
    throw new Error(`permission denied: this unit is not the ${isOwnOf(secret, caller.unit) ? 'leader' : 'owner'}`);
  }

  owned(): Secret[] {
    return [...this.#secrets.values()].filter((secret) => isOwner(secret, this.#options.caller));
  }

  /** The owner's label means nothing to the secret's consumers. */
  labelOf(id: string): string {
    const { caller, consumed } = this.#options;
    const secret = this.#secrets.get(id);
    return consumed[id]?.label || (secret && isOwnOf(secret, caller.unit) ? secret.label : '');
  }

  async add(owner: string, update: SecretUpdate): Promise<Secret> {
    const id = [...randomBytes(20)].map((byte) => (byte % 32).toString(32)).join('');
    const empty = { label: '', description: '', lastRevision: 0, revisions: [], grants: [], stamp: 0, consumers: {} };
    const secret: Secret = { id, owner, rotate: 'never', ...empty };
    await this.update(secret, update);
    this.#secrets.set(id, secret);
    return secret;
  }

  async update(secret: Secret, { label, description, rotate, expiresAt, content }: SecretUpdate): Promise<void> {
    if (label !== undefined) secret.label = this.#freeLabel(label, secret);
    secret.description = description ?? secret.description;
    if (rotate && rotate !== secret.rotate)
      Object.assign(secret, { rotate, rotateAt: nextRotation(rotate, this.#options.now()) });
    if (content && !isDeepStrictEqual(content, await this.#content(secret, newestOf(secret)))) {
      if (!this.#newContent.has(secret.id)) secret.revisions.push({ revision: ++secret.lastRevision, retired: false });
      this.#newContent.set(secret.id, content);
    }
    const newest = secret.revisions.at(-1);
    if (newest && expiresAt !== undefined)
      Object.assign(newest, { expiresAt: expiresAt ?? undefined, remindAt: undefined });
  }

  /** The owner always gets the newest revision. */
  async read(secret: Secret, wish: { label?: string; refresh: boolean; peek: boolean }): Promise<SecretContent> {
    const { caller, consumed } = this.#options;
    let revision = newestOf(secret);
    if (isOwner(secret, caller)) {
      if (wish.label) await this.update(secret, { label: wish.label });
    } else {
      const known = (consumed[secret.id] ??= { label: '', seen: revision });
      if (wish.label) known.label = this.#freeLabel(wish.label, secret);
      const tracked = wish.refresh ? revision : (secret.consumers[caller.unit] ?? revision);
      secret.consumers[caller.unit] = tracked;
      if (!wish.peek) revision = tracked;
    }
    const content = await this.#content(secret, revision);
    if (!content) throw new Error(`revision ${revision} of secret "${secret.id}" not found`);
    return content;
  }

  /** Without `revision`, or with the only one, the whole secret goes. */
  remove(secret: Secret, revision?: number): void {
    const kept = secret.revisions.filter((one) => revision !== undefined && one.revision !== revision);
    if (kept.length === secret.revisions.length) throw new Error(`revision ${revision} of "${secret.id}" not found`);
    if (revision === secret.lastRevision) this.#newContent.delete(secret.id);
    secret.revisions = kept;
    if (kept.length > 0) return;
    this.#secrets.delete(secret.id);
    this.#removed.add(secret.id);
  }

  hasAdded({ id }: Secret): boolean {
    return !this.#stored.some((one) => one.id === id);
  }

  /** A removal only takes effect with the commit, so a hook may ask for it twice. */
  hasRemoved(uri: string): boolean {
    return this.#removed.has(secretIdOf(this.#options.modelUuid, uri) ?? '');
  }

  /** `to` is a unit or an application. */
  grant(secret: Secret, relation: number, to: string): void {
    const { relations } = this.#options.caller;
    if (secret.grants.some((one) => one.relation === relation && one.to === to)) return;
    secret.grants = [...secret.grants.filter((one) => relations.includes(one.relation)), { relation, to }];
  }

  /** The grants that match all that is given. An application stands for its units too. */
  revoke(secret: Secret, relation: number | undefined, from: string | undefined): void {
    const matches = (one: Secret['grants'][number]): boolean =>
      one.relation === (relation ?? one.relation) && (!from || from === one.to || from === applicationOf(one.to));
    secret.grants = secret.grants.filter((one) => !matches(one));
  }

  /** Stops tracking, and frees the labels of, the secrets that the unit could read only through this relation. */
  leaveRelation(id: number): void {
    const { caller, consumed } = this.#options;
    const after = { ...caller, relations: caller.relations.filter((one) => one !== id) };
    for (const known of Object.keys(consumed)) {
      const secret = this.#secrets.get(known);
      if (secret && mayRead(secret, after)) continue;
      delete consumed[known];
      delete secret?.consumers[caller.unit];
    }
  }

  /** Notes that a secret hook has run, and when it is to run again. */
  acknowledge({ name, secret: about }: Hook): void {
    const { now, caller, consumed } = this.#options;
    const secret = this.#secrets.get(about?.id ?? '');
    if (!secret) return;
    if (name === 'secret-changed') consumed[secret.id] = { label: '', ...consumed[secret.id], seen: newestOf(secret) };
    if (!isOwner(secret, caller)) return;
    const revision = secret.revisions.find((one) => one.revision === about?.revision);
    if (name === 'secret-remove' && revision) revision.retired = true;
    if (name === 'secret-expired' && revision && (revision.expiresAt ?? Infinity) <= now())
      revision.remindAt = now() + REPEAT_MS;
    if (name === 'secret-rotate') {
      const rotated = this.#newContent.has(secret.id) || secret.rotate === 'never';
      secret.rotateAt = rotated ? nextRotation(secret.rotate, now()) : now() + REPEAT_MS;
    }
  }

  changes(): SecretChange[] {
    const { now, caller } = this.#options;
    const { unit } = caller;
    const changes: SecretChange[] = this.#stored.flatMap(({ id }) => (this.#secrets.has(id) ? [] : [{ remove: id }]));
    for (const { consumers, ...record } of this.#secrets.values()) {
      const { consumers: consumersBefore, ...before } = this.#stored.find(({ id }) => id === record.id) ?? {};
      if (!isDeepStrictEqual(record, before)) {
        const stamp = Math.max(now(), record.stamp + 1);
        changes.push({ write: { ...record, stamp }, newContent: this.#newContent.get(record.id) });
      }
      if (consumers[unit] !== consumersBefore?.[unit])
        changes.push({ track: record.id, unit, revision: consumers[unit] });
    }
    return changes;
  }

  /** Whether committing needs the unit to be the leader still. */
  changesApplicationSecrets(): boolean {
    const { application } = this.#options.caller;
    return this.changes().some((change) =>
      'remove' in change
        ? this.#stored.some(({ id, owner }) => id === change.remove && owner === application)
        : 'write' in change && change.write.owner === application,
    );
  }

  async #content(secret: Secret, revision: number): Promise<SecretContent | undefined> {
    if (!secret.revisions.some((one) => one.revision === revision)) return undefined;
    const fresh = revision === secret.lastRevision ? this.#newContent.get(secret.id) : undefined;
    return fresh ?? this.#options.backend.content(secret.id, revision, this.#options.signal);
  }

  #labelled(wanted: string): Secret | undefined {
    const { caller, consumed } = this.#options;
    const visible = [...this.#secrets.values()].filter((secret) => mayRead(secret, caller));
    return (
      visible.find(
        ({ id, owner, label }) => consumed[id]?.label === wanted || (owner === caller.unit && label === wanted),
      ) ?? visible.find(({ owner, label }) => owner === caller.application && label === wanted)
    );
  }

  #freeLabel(label: string, secret: Secret): string {
    const holder = label ? this.#labelled(label) : undefined;
    if (holder && holder.id !== secret.id) throw new Error('another secret already has that label');
    return label;
  }
}
