import * as z from 'zod/mini';
import { retryOnConflict } from '../../shared/node/kube/client.ts';
import {
  type DataObject,
  type KubeObject,
  reference,
  SECRET,
  secretData,
  textIn,
} from '../../shared/node/kube/objects.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import { watchKind } from '../../shared/node/kube/watch.ts';
import { SlipwayError } from '../../shared/common/errors.ts';
import { selectorText } from '../../shared/node/juju/labels.ts';
import { applicationOf } from '../../shared/common/models/names.ts';
import { APPLICATION_LABEL, RECORD_KEY } from '../../shared/common/models/records.ts';
import {
  type Secret,
  type SecretBackend,
  type SecretChange,
  type SecretContent,
  SecretRecord,
} from '../secrets/secret.ts';
import { type Home, metadataIn, selectorIn } from './home.ts';

const PART_LABEL = 'slipway.io/charm-secret';
const ID_LABEL = 'slipway.io/charm-secret-id';
/** Wins over the record's own time, so that a user can bring a rotation forward. */
const ROTATE_AT = 'slipway.io/rotate-at';
const ALL_RECORDS = { ...SECRET, labelSelector: selectorText({ [PART_LABEL]: 'record' }) };

const Stored = z.extend(SecretRecord, { format: z.literal(1), consumers: z.record(z.string(), z.int()) });

/** Each unit asks for every secret at each change, and at most one of them is new. */
const parsed = new WeakMap<DataObject, Secret>();

function parse(object: DataObject): Secret {
  try {
    const { format, ...secret } = Stored.parse(JSON.parse(textIn(object, RECORD_KEY) ?? ''));
    const rotateAt = Date.parse(object.metadata.annotations?.[ROTATE_AT] ?? '');
    return Number.isNaN(rotateAt) ? secret : { ...secret, rotateAt };
  } catch (cause) {
    throw new SlipwayError('state-damaged', `Secret "${object.metadata.name}" is damaged, or a newer agent wrote it.`, {
      remedy: 'Upgrade this operator, or restore the Secret from a backup.',
      cause,
    });
  }
}

function secretReference({ application, namespace }: Home, id: string, revision?: number): KubeObject {
  return reference(SECRET, `${application}.secret-${id}${revision ? `-${revision}` : ''}`, namespace);
}

function labelled(home: Home, id: string, revision?: number): KubeObject {
  const labels = { [PART_LABEL]: revision ? 'content' : 'record', [ID_LABEL]: id };
  return { ...SECRET, metadata: metadataIn(home, secretReference(home, id, revision).metadata.name, labels) };
}

/** Secret `<application>.secret-<id>` describes a charm's secret, and `<that>-<revision>` holds each content. */
export class KubernetesSecrets implements SecretBackend {
  readonly #home: Home;
  #lastSeen: DataObject[] = [];

  constructor(home: Home) {
    this.#home = home;
  }

  async list(signal: AbortSignal): Promise<Secret[]> {
    const { kube, namespace } = this.#home;
    this.#lastSeen = (await retryTransient(() => kube.list<DataObject>(ALL_RECORDS, namespace, signal), signal)).items;
    return this.lastSeen();
  }

  lastSeen(): Secret[] {
    return this.#lastSeen.flatMap((object) => {
      try {
        const secret = parsed.get(object) ?? parse(object);
        parsed.set(object, secret);
        return [secret];
      } catch (error) {
        // Another application's damaged secret must not stop this one's units.
        if (object.metadata.labels?.[APPLICATION_LABEL] === this.#home.application) throw error;
        return [];
      }
    });
  }

  async content(id: string, revision: number, signal: AbortSignal): Promise<SecretContent | undefined> {
    const ref = secretReference(await this.#homeOf(id, signal), id, revision);
    const found = await retryTransient(() => this.#home.kube.find<DataObject>(ref, signal), signal);
    return found && (found.data ?? {});
  }

  async apply(change: SecretChange, signal: AbortSignal): Promise<void> {
    await retryOnConflict(() => retryTransient(() => this.#apply(change, signal), signal));
    await this.list(signal);
  }

  watch(onChange: () => void, signal: AbortSignal): void {
    const { kube, namespace } = this.#home;
    const listener = (objects: DataObject[]): void => {
      this.#lastSeen = objects;
      onChange();
    };
    watchKind(kube, { ...ALL_RECORDS, namespace }, listener, signal);
  }

  /** Content is made before the record names it and deleted after, so a reader never finds a hole. */
  async #apply(change: SecretChange, signal: AbortSignal): Promise<void> {
    const { kube } = this.#home;
    if ('remove' in change) {
      await kube.delete(secretReference(this.#home, change.remove), signal);
      return this.#pruneContent(change.remove, [], signal);
    }
    const id = 'track' in change ? change.track : change.write.id;
    const home = 'track' in change ? await this.#homeOf(id, signal) : this.#home;
    const object = await kube.find<DataObject>(secretReference(home, id), signal);
    let secret = object && parse(object);
    if ('track' in change) {
      if (!secret) return;
      if (change.revision === undefined) delete secret.consumers[change.unit];
      else secret.consumers[change.unit] = change.revision;
      return this.#write(secret, object, signal);
    }

    const { write, newContent } = change;
    if (!secret || secret.stamp < write.stamp) {
      const content: DataObject = { ...labelled(home, id, write.lastRevision), data: newContent };
      if (newContent) await kube.put(content, signal);
      secret = { ...write, consumers: secret?.consumers ?? {} };
      await this.#write(secret, object, signal);
    }
    await this.#pruneContent(id, secret.revisions, signal);
  }

  async #write(secret: Secret, before: DataObject | undefined, signal: AbortSignal): Promise<void> {
    const { kube } = this.#home;
    const { rotateAt } = secret;
    const data = secretData({ [RECORD_KEY]: JSON.stringify({ format: 1, ...secret }) });
    const object = { ...labelled({ ...this.#home, application: applicationOf(secret.owner) }, secret.id), data };
    object.metadata.resourceVersion = before?.metadata.resourceVersion;
    if (rotateAt !== undefined) object.metadata.annotations = { [ROTATE_AT]: new Date(rotateAt).toISOString() };
    await (before ? kube.replace(object, signal) : kube.create(object, signal));
  }

  async #pruneContent(id: string, kept: Secret['revisions'], signal: AbortSignal): Promise<void> {
    const names = kept.map(({ revision }) => secretReference(this.#home, id, revision).metadata.name);
    for (const object of await this.#list({ [PART_LABEL]: 'content', [ID_LABEL]: id }, signal))
      if (!names.includes(object.metadata.name)) await this.#home.kube.delete(object, signal);
  }

  async #list(labels: Record<string, string>, signal: AbortSignal): Promise<DataObject[]> {
    const { kube, namespace } = this.#home;
    const kind = { ...SECRET, labelSelector: selectorIn(this.#home, labels) };
    return (await kube.list<DataObject>(kind, namespace, signal)).items;
  }

  /** The home of the application that owns the secret. */
  async #homeOf(id: string, signal: AbortSignal): Promise<Home> {
    const isIt = (secret: Secret): boolean => secret.id === id;
    const secret = this.lastSeen().find(isIt) ?? (await this.list(signal)).find(isIt);
    return secret ? { ...this.#home, application: applicationOf(secret.owner) } : this.#home;
  }
}
