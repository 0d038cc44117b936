// Makes, changes and deletes what a pod spec asks for, and nothing that is someone else's.
import { whyItStays } from '../../shared/node/kube/cascade.ts';
import { hasStatus, type Kube } from '../../shared/node/kube/client.ts';
import {
  CONFIG_MAP,
  DEFINITION,
  describeObject,
  groupOf,
  identityOf,
  type KubeObject,
  type Manifest,
  ONLY_IF_ABSENT,
  reference,
  textIn,
  VOLUME_CLAIM,
} from '../../shared/node/kube/objects.ts';
import { pollUntil } from '../../shared/node/async/wait.ts';
import { messageOf, SlipwayError } from '../../shared/common/errors.ts';
import { hasLabels } from '../../shared/node/juju/labels.ts';
import type { AgentConf } from '../common/agent-conf.ts';
import { inModel, specOwnerLabels } from './blueprint.ts';

const INVENTORY_FORMAT = 1;
const INVENTORY_KEY = 'objects.json';
const DEFINITION_LIMIT_MS = 30_000;

function definedBy(objects: readonly Manifest[], object: KubeObject): boolean {
  return objects.some(
    ({ kind, metadata }) => kind === DEFINITION.kind && metadata.name.endsWith(`.${groupOf(object)}`),
  );
}

export class OwnedObjects {
  readonly #kube: Kube;
  readonly #conf: AgentConf;
  readonly #signal: AbortSignal;

  constructor(kube: Kube, conf: AgentConf, signal: AbortSignal) {
    this.#kube = kube;
    this.#conf = conf;
    this.#signal = signal;
  }

  owns(object: KubeObject): boolean {
    return hasLabels(object, specOwnerLabels(this.#conf));
  }

  /**
   * Changes nothing unless every object is free to take and passes a dry run. A 409 means: read again and repeat.
   * `check` sees each object that is about to be replaced, and may throw.
   */
  async converge(objects: readonly Manifest[], check: (existing: KubeObject) => void): Promise<KubeObject[]> {
    const checked = await Promise.all(objects.map((object) => this.#rehearse(object, objects, check)));
    const wanted = new Set(objects.map(identityOf));
    const obsolete = (await this.#inventory()).filter((old) => !wanted.has(identityOf(old)));
    // Listed before they are made, so that a crash leaves nothing that a later removal would miss.
    await this.#saveInventory([...obsolete, ...objects]);
    const applied: KubeObject[] = [];
    for (const object of checked) {
      if (definedBy(objects, object)) await this.#untilServed(object);
      applied.push(await this.#naming(object, this.#kube.apply(object, this.#signal)));
    }
    if (obsolete.length > 0) {
      await this.#delete(obsolete);
      await this.#saveInventory(objects);
    }
    return applied;
  }

  async removeAll(): Promise<void> {
    await this.#delete([this.#inventoryHolding([]), ...(await this.#inventory())]);
  }

  async #rehearse(object: Manifest, all: readonly Manifest[], check: (found: KubeObject) => void): Promise<Manifest> {
    const existing = await this.#naming(object, this.#findOwn(object));
    if (existing) check(existing);
    const resourceVersion = existing?.metadata.resourceVersion ?? ONLY_IF_ABSENT;
    const guarded = { ...object, metadata: { ...object.metadata, resourceVersion } };
    // The server cannot validate a custom resource whose CRD it does not have yet.
    if (!definedBy(all, object)) await this.#naming(object, this.#kube.apply(guarded, this.#signal, { dryRun: true }));
    return guarded;
  }

  async #findOwn(object: KubeObject): Promise<KubeObject | undefined> {
    const existing = await this.#kube.find(object, this.#signal);
    if (!existing || this.owns(existing)) return existing;
    throw new SlipwayError(
      'not-ours',
      `${describeObject(object)} already exists and was not made by the pod spec of "${this.#conf.application}".`,
      { remedy: 'Delete that object, or deploy the application under another name or in another model.' },
    );
  }

  /** Turns the API server's permanent errors into ones that name the object. */
  async #naming<Value>(object: KubeObject, request: Promise<Value>): Promise<Value> {
    try {
      return await request;
    } catch (cause) {
      // A field that the kind does not have is answered with 500.
      const mistyped = hasStatus(cause, 500) && messageOf(cause).includes('failed to create typed patch object');
      if (!mistyped && !hasStatus(cause, 400, 403, 404, 413, 415, 422)) throw cause;
      throw new SlipwayError('workload-refused', `Kubernetes refuses ${describeObject(object)}: ${messageOf(cause)}`, {
        remedy: "Correct the charm's pod spec or its configuration.",
        cause,
      });
    }
  }

  async #untilServed(object: KubeObject): Promise<void> {
    const giveUpAt = Date.now() + DEFINITION_LIMIT_MS;
    const ask = (): Promise<boolean> =>
      this.#kube.collectionPath(object, undefined, this.#signal).then(Boolean, () => Date.now() > giveUpAt);
    await pollUntil(ask, this.#signal, 200);
  }

  /** Newest first. Claims stay, since they hold the user's data, and so does what would take others' objects along. */
  async #delete(references: readonly KubeObject[]): Promise<void> {
    for (const old of references.toReversed()) {
      if (old.kind === VOLUME_CLAIM.kind) continue;
      const existing = await this.#naming(old, this.#kube.find(old, this.#signal));
      if (!existing || !this.owns(existing)) continue;
      if (!(await whyItStays(this.#kube, existing, (object) => this.owns(object), this.#signal)))
        await this.#kube.delete(existing, this.#signal, { uid: existing.metadata.uid });
    }
  }

  #inventoryHolding(objects: readonly KubeObject[]): Manifest {
    const references = objects.map((object) => reference(object, object.metadata.name, object.metadata.namespace));
    const data = { [INVENTORY_KEY]: JSON.stringify({ format: INVENTORY_FORMAT, objects: references }) };
    return inModel(this.#conf, CONFIG_MAP, { name: `${this.#conf.application}.workload` }, { data });
  }

  async #saveInventory(objects: readonly KubeObject[]): Promise<void> {
    await this.#kube.apply(this.#inventoryHolding(objects), this.#signal);
  }

  async #inventory(): Promise<KubeObject[]> {
    const text = textIn(await this.#findOwn(this.#inventoryHolding([])), INVENTORY_KEY);
    if (!text) return [];
    const { format, objects } = JSON.parse(text) as { format: number; objects: KubeObject[] };
    if (format === INVENTORY_FORMAT) return objects;
    throw new SlipwayError('newer-format', "A newer operator wrote the list of this workload's objects.", {
      remedy: 'Upgrade the operator.',
    });
  }
}
