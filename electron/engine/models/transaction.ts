import { isDeepStrictEqual } from 'node:util';
import { messageOf, SlipwayError } from '../../../shared/common/errors.ts';
import { hasLabels, type Labels } from '../../../shared/node/juju/labels.ts';
import { hasStatus, type Kube } from '../../../shared/node/kube/client.ts';
import { describeObject, type KubeObject, type Manifest, ONLY_IF_ABSENT } from '../../../shared/node/kube/objects.ts';
import { retryTransient } from '../../../shared/node/kube/retry.ts';
import { deleteAndWait } from './removal.ts';

const ROLLBACK_LIMIT_MS = 120_000;

type Undo = (signal: AbortSignal) => Promise<void>;

function contentOf(object: KubeObject): object {
  const { labels, annotations, ownerReferences } = object.metadata;
  return { ...object, metadata: { labels, annotations, ownerReferences }, status: undefined };
}

/**
 * Changes to a cluster that are all kept or all undone. Disposing of it undoes them, newest first, unless
 * `commit` was called; so a run hands it to `context.resources.use`.
 */
export class Transaction implements AsyncDisposable {
  readonly #kube: Kube;
  readonly #owner: Labels;
  #undos: { what: string; undo: Undo }[] = [];
  #changed = false;

  /** `owner`: the labels that every object gets. An object that already exists must have them. */
  constructor(kube: Kube, owner: Labels) {
    this.#kube = kube;
    this.#owner = owner;
  }

  get changed(): boolean {
    return this.#changed;
  }

  /** Throws if any of these names is taken by an object that is not ours. Changes nothing. */
  async refuseUnowned(objects: readonly KubeObject[], signal?: AbortSignal): Promise<void> {
    await Promise.all(objects.map((object) => this.#findOurs(object, signal)));
  }

  /** Creates the object, or updates it if it exists and is ours. Returns it as the server has it. */
  async ensure<Stored extends KubeObject = Manifest>(manifest: KubeObject, signal?: AbortSignal): Promise<Stored> {
    const labels = { ...manifest.metadata.labels, ...this.#owner };
    const object = { ...manifest, metadata: { ...manifest.metadata, labels } };
    for (let attempt = 1; ; attempt++) {
      const existing = await this.#findOurs(object, signal);
      try {
        return (await (existing ? this.#update(object, existing, signal) : this.#create(object, signal))) as Stored;
      } catch (error) {
        signal?.throwIfAborted();
        if (hasStatus(error, 409) && attempt < 10) continue;
        const message = `Cannot ${existing ? 'update' : 'create'} ${describeObject(object)}: ${messageOf(error)}`;
        throw new SlipwayError(hasStatus(error, 0) ? 'api-unreachable' : 'api-refused', message, {
          remedy: 'Remove the cause, then try again.',
          cause: error,
        });
      }
    }
  }

  /** For a change that `ensure` did not make. `what` completes "Could not undo …". */
  onRollback(what: string, undo: Undo): void {
    this.#undos.push({ what, undo });
  }

  commit(): void {
    this.#undos = [];
  }

  async rollback(): Promise<void> {
    const left: string[] = [];
    // A rollback has its own time limit: the run's signal has aborted by now.
    const deadline = performance.now() + ROLLBACK_LIMIT_MS;
    for (const { what, undo } of this.#undos.splice(0).toReversed()) {
      // Each undo gets at least 3 s, so that one stuck object does not starve the others.
      const signal = AbortSignal.timeout(Math.max(3000, Math.round(deadline - performance.now())));
      await retryTransient(() => undo(signal), signal).catch((error: unknown) =>
        left.push(`${what} (${messageOf(error)})`),
      );
    }
    if (left.length === 0) return;
    throw new SlipwayError('rollback-incomplete', `Could not undo ${left.join('; ')}.`, {
      remedy: 'Run the command again, or remove what is left.',
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.rollback();
  }

  async #findOurs(object: KubeObject, signal: AbortSignal | undefined): Promise<KubeObject | undefined> {
    const existing = await this.#kube.find(object, signal);
    if (existing && !hasLabels(existing, this.#owner)) {
      throw new SlipwayError('not-ours', `${describeObject(object)} already exists and has another owner.`, {
        remedy: 'Choose another name, or delete that object if nothing needs it.',
      });
    }
    if (!existing?.metadata.deletionTimestamp) return existing;
    throw new SlipwayError('terminating', `${describeObject(object)} is being deleted.`, {
      remedy: 'Wait until it has gone, then try again.',
    });
  }

  #create(object: KubeObject, signal: AbortSignal | undefined): Promise<KubeObject> {
    return this.#write(object, ONLY_IF_ABSENT, signal, async (limit) => {
      const made = await this.#kube.find(object, limit);
      if (made && hasLabels(made, this.#owner)) await deleteAndWait(this.#kube, made, limit);
    });
  }

  async #update(object: KubeObject, existing: KubeObject, signal: AbortSignal | undefined): Promise<KubeObject> {
    const { uid, resourceVersion } = existing.metadata;
    const sent = { ...object, metadata: { ...object.metadata, resourceVersion } };
    // A dry run first: a real apply would rewrite managedFields even when every value is right.
    const outcome = await this.#kube.apply(sent, signal, { dryRun: true });
    if (isDeepStrictEqual(contentOf(outcome), contentOf(existing))) return existing;
    return this.#write(object, resourceVersion, signal, async (limit) => {
      const current = await this.#kube.find(object, limit);
      if (current?.metadata.uid !== uid) return;
      await this.#kube.put({ ...existing, metadata: { ...existing.metadata, resourceVersion: undefined } }, limit);
    });
  }

  /** Not cancellable, so that a rollback cannot overtake it. */
  async #write(
    object: KubeObject,
    resourceVersion: string | undefined,
    signal: AbortSignal | undefined,
    undo: Undo,
  ): Promise<KubeObject> {
    signal?.throwIfAborted();
    try {
      const stored = await this.#kube.apply({ ...object, metadata: { ...object.metadata, resourceVersion } });
      this.#changed = true;
      this.onRollback(describeObject(object), undo);
      return stored;
    } catch (error) {
      // With no clear answer, the change may have been made.
      if (hasStatus(error, 0, 500, 502, 503, 504)) this.onRollback(describeObject(object), undo);
      throw error;
    }
  }
}
