import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type * as z from 'zod/mini';
import { hasStatus } from '../../shared/node/kube/client.ts';
import { type DataObject, reference, SECRET, secretData, textIn } from '../../shared/node/kube/objects.ts';
import { retryTransient } from '../../shared/node/kube/retry.ts';
import { SlipwayError } from '../../shared/common/errors.ts';
import type { Store } from '../uniter/host.ts';
import { type Home, metadataIn, selectorIn } from './home.ts';

const FORMAT = 1;
const DOCUMENT_LABEL = 'slipway.io/state';
/** A Secret holds 1 MiB. */
const PART_BYTES = 900 * 1024;

/**
 * A value kept in Secret `<application>.<name>.state`. What does not fit goes first into further Secrets under new
 * names, so writing the main one is the single step that changes the value.
 */
export class StoredDocument<Value> implements Store<Value> {
  readonly #home: Home;
  readonly #name: string;
  readonly #schema: z.ZodMiniType<Value>;
  #seen: { resourceVersion?: string; parts: string[] } | undefined;

  constructor(home: Home, name: string, schema: z.ZodMiniType<Value>) {
    this.#home = home;
    this.#name = name;
    this.#schema = schema;
  }

  async load(signal: AbortSignal): Promise<Value | undefined> {
    const main = await this.#find(this.#secretName, signal);
    this.#seen = main && { resourceVersion: main.metadata.resourceVersion, parts: this.#partsOf(main) };
    if (!main) return undefined;
    if (Number(textIn(main, 'format')) > FORMAT) {
      throw new SlipwayError('state-too-new', `Secret "${this.#secretName}" was written by a newer agent.`, {
        remedy: 'Upgrade this operator.',
      });
    }
    const parts = [main, ...(await Promise.all(this.#partsOf(main).map((name) => this.#find(name, signal))))];
    try {
      const packed = Buffer.concat(parts.map((part) => Buffer.from(part?.data?.['json.gz'] ?? '', 'base64')));
      return this.#schema.parse(JSON.parse((await promisify(gunzip)(packed)).toString()));
    } catch (cause) {
      throw new SlipwayError('state-damaged', `Secret "${this.#secretName}" is damaged.`, {
        remedy: 'Restore it from a backup, or delete it to start afresh.',
        cause,
      });
    }
  }

  async save(value: Value, signal: AbortSignal): Promise<void> {
    const { kube } = this.#home;
    const packed = await promisify(gzip)(JSON.stringify(value));
    const writeId = randomBytes(8).toString('hex');
    const count = Math.ceil(packed.length / PART_BYTES);
    const secretOf = (index: number, name: string, texts: Record<string, string> = {}): DataObject => ({
      ...SECRET,
      metadata: metadataIn(this.#home, name, { [DOCUMENT_LABEL]: this.#name }),
      data: {
        ...secretData(texts),
        'json.gz': packed.toString('base64', index * PART_BYTES, (index + 1) * PART_BYTES),
      },
    });
    const parts = Array.from({ length: count - 1 }, (_, index) => `${this.#secretName}-${writeId}-${index + 1}`);
    for (const [index, name] of parts.entries())
      await retryTransient(() => kube.createIfAbsent(secretOf(index + 1, name), signal), signal);

    const before = this.#seen;
    const main = secretOf(0, this.#secretName, { format: String(FORMAT), 'write-id': writeId, parts: parts.join(' ') });
    main.metadata.resourceVersion = before?.resourceVersion;
    const saved = await retryTransient(
      () => (before ? kube.replace(main, signal) : kube.create(main, signal)),
      signal,
    ).catch(async (error: unknown) => {
      if (!hasStatus(error, 404, 409)) throw error;
      // An earlier attempt may have been stored although its response was lost.
      const found = await this.#find(this.#secretName, signal);
      if (found && textIn(found, 'write-id') === writeId) return found;
      await this.#deleteAll(parts, signal);
      throw new SlipwayError('state-changed', `Someone else has changed Secret "${this.#secretName}".`, {
        remedy: 'The agent reads it again and carries on from there.',
      });
    });
    this.#seen = { resourceVersion: saved.metadata.resourceVersion, parts };
    await this.#deleteAll(before?.parts ?? [], signal);
  }

  async delete(signal: AbortSignal): Promise<void> {
    const { kube, namespace } = this.#home;
    await this.#deleteAll([this.#secretName], signal);
    this.#seen = undefined;
    const labelSelector = selectorIn(this.#home, { [DOCUMENT_LABEL]: this.#name });
    const { items } = await retryTransient(() => kube.list({ ...SECRET, labelSelector }, namespace, signal), signal);
    await this.#deleteAll(
      items.map(({ metadata }) => metadata.name),
      signal,
    );
  }

  get #secretName(): string {
    return `${this.#home.application}.${this.#name}.state`;
  }

  #partsOf(main: DataObject): string[] {
    return textIn(main, 'parts')?.split(' ').filter(Boolean) ?? [];
  }

  #find(name: string, signal: AbortSignal): Promise<DataObject | undefined> {
    const { kube, namespace } = this.#home;
    return retryTransient(() => kube.find<DataObject>(reference(SECRET, name, namespace), signal), signal);
  }

  async #deleteAll(names: string[], signal: AbortSignal): Promise<void> {
    const { kube, namespace } = this.#home;
    for (const name of names)
      await retryTransient(() => kube.delete(reference(SECRET, name, namespace), signal), signal);
  }
}

export async function documentNames(home: Home, signal: AbortSignal): Promise<string[]> {
  const kind = { ...SECRET, labelSelector: `${selectorIn(home, {})},${DOCUMENT_LABEL}` };
  const { items } = await retryTransient(() => home.kube.list(kind, home.namespace, signal), signal);
  return [...new Set(items.flatMap(({ metadata }) => metadata.labels?.[DOCUMENT_LABEL] ?? []))];
}
