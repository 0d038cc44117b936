import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { codeOf, messageOf, SlipwayError } from '../../common/errors.ts';
import { parseJson } from '../../common/json.ts';
import { unlessAborted } from '../async/wait.ts';
import type { Connection } from './connection.ts';
import type { Kind, KubeObject } from './objects.ts';
import { type Request, sendRequest } from './send.ts';
import { Semaphore } from '../async/semaphore.ts';

export const FIELD_MANAGER = 'slipway';

/** Each request in flight has a connection of its own. Watches and other streams are not counted. */
const MAX_REQUESTS = 16;

/** An `accept` for a list of which only the names and labels matter. */
export const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

const REMEDIES: Record<number, string> = {
  0: 'Check that the cluster is running and that this machine can reach it, then try again.',
  401: 'Sign in again or get a new kubeconfig, then try again.',
  403: "Ask the cluster's administrator, or use another context.",
};

export const EXPIRED_REMEDY =
  "Check this computer's clock. If Slipway made the cluster, `slipway cluster start NAME` renews a local one's certificates, and `cluster renew-certificates NAME` those of any other. Otherwise ask its administrator.";

/** `status` is the HTTP status, or 0 when no answer came. */
export class KubeError extends SlipwayError {
  readonly status: number;

  constructor(status: number, message: string, remedy = REMEDIES[status]) {
    super(status === 0 ? 'api-unreachable' : 'api-refused', message, {
      remedy: remedy ?? 'Try again. If it happens again, the logs of kube-apiserver say more.',
    });
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof KubeError && statuses.includes(error.status);
}

/** For `catch`: a failure with one of these statuses gives `undefined`, and any other is thrown on. */
export function ignoreStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, ...statuses)) throw error;
  };
}

/** Repeats a read-modify-write for as long as it fails with 409, as client-go's RetryOnConflict does. */
export async function retryOnConflict<Value>(attempt: () => Promise<Value>): Promise<Value> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
    }
  }
}

export function unreachable(server: string, error: unknown): KubeError {
  const remedy = /^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/.test(codeOf(error) ?? '') ? EXPIRED_REMEDY : undefined;
  return new KubeError(0, `Cannot reach ${server}: ${messageOf(error)}`, remedy);
}

export function statusError(server: string, status: number, body: string): KubeError {
  const reply = parseJson(body) as { message?: string } | undefined;
  const why = (reply ? reply.message : body.trim().slice(0, 500)) || `HTTP ${status}`;
  return new KubeError(status, status === 401 ? `${server} does not accept the credentials: ${why}` : why);
}

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

export interface Selectors {
  labelSelector?: string;
  fieldSelector?: string;
}

export function selectorQuery({ labelSelector, fieldSelector }: Selectors): URLSearchParams {
  return new URLSearchParams({ ...(labelSelector && { labelSelector }), ...(fieldSelector && { fieldSelector }) });
}

export interface DeleteOptions {
  /** Fails with 409 if the name has meanwhile gone to another object. */
  uid?: string;
  /** Fails with 409 if the object has changed since it was read. */
  resourceVersion?: string;
  /** `Foreground` keeps the object until its dependents have gone. */
  propagation?: 'Background' | 'Foreground' | 'Orphan';
}

export interface ObjectList<Item> {
  items: Item[];
  metadata: { resourceVersion: string };
}

/** Sends objects as raw JSON: the generated clients drop fields that their models do not know. */
export class Kube {
  readonly connection: Connection;
  readonly #resources = new Map<string, Resource>();
  readonly #inFlight = new Semaphore(MAX_REQUESTS);

  constructor(connection: Connection) {
    this.connection = connection;
  }

  get server(): string {
    return this.connection.server;
  }

  /** The response of a request that succeeded, still unread. */
  async open(path: string, request: Request = {}): Promise<IncomingMessage> {
    const { signal, body } = request;
    const send = (): Promise<IncomingMessage> => this.#reaching(sendRequest(this.connection, path, request), signal);
    let response = await send();
    if (response.statusCode === 401 && this.connection.forgetCredentials && !(body instanceof Readable)) {
      response.resume();
      this.connection.forgetCredentials();
      response = await send();
    }
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) return response;
    throw statusError(this.server, status, await this.#reaching(readText(response), signal));
  }

  async request<Reply>(path: string, request: Request = {}): Promise<Reply> {
    const { signal } = request;
    const body = await this.#inFlight.run(
      async () => this.#reaching(readText(await this.open(path, request)), signal),
      signal,
    );
    try {
      return JSON.parse(body) as Reply;
    } catch {
      throw new SlipwayError('not-kubernetes', `${this.server} does not answer as a Kubernetes API server does.`, {
        remedy: "Check the server's address in the kubeconfig, and that no proxy or sign-in page is in the way.",
      });
    }
  }

  /** Without `namespace`, a namespaced kind's path covers all namespaces. */
  async collectionPath({ apiVersion, kind }: Kind, namespace?: string, signal?: AbortSignal): Promise<string> {
    const base = apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    if (!this.#resources.has(`${base}/${kind}`)) {
      const { resources } = await this.request<{ resources: Resource[] }>(base, { signal });
      for (const found of resources) if (!found.name.includes('/')) this.#resources.set(`${base}/${found.kind}`, found);
    }
    const resource = this.#resources.get(`${base}/${kind}`);
    if (!resource) throw new KubeError(404, `The server does not serve ${kind} in ${apiVersion}.`);
    const scope = resource.namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
    return `${base}${scope}/${resource.name}`;
  }

  async find<Found extends KubeObject>(ref: KubeObject, signal?: AbortSignal): Promise<Found | undefined> {
    return this.#send<Found>(ref, '', { signal }).catch(ignoreStatus(404));
  }

  async list<Item extends KubeObject>(
    kind: Kind & Selectors,
    namespace?: string,
    signal?: AbortSignal,
    silenceLimitMs?: number,
  ): Promise<ObjectList<Item>> {
    const path = `${await this.collectionPath(kind, namespace, signal)}?${selectorQuery(kind).toString()}`;
    const list = await this.request<ObjectList<Item>>(path, { signal, silenceLimitMs });
    // Items of built-in kinds come without their own kind.
    return { ...list, items: list.items.map((item) => ({ ...item, apiVersion: kind.apiVersion, kind: kind.kind })) };
  }

  /** Server-side apply: creates or updates, and a second time changes nothing. */
  apply<Sent extends KubeObject>(object: Sent, signal?: AbortSignal, { dryRun = false } = {}): Promise<Sent> {
    const request = { method: 'PATCH', body: object, contentType: 'application/apply-patch+yaml', signal };
    const query = `?fieldManager=${FIELD_MANAGER}&force=true&fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`;
    return this.#send(object, query, request);
  }

  /** Fails with 409 if the name is taken. */
  async create<Sent extends KubeObject>(object: Sent, signal?: AbortSignal): Promise<Sent> {
    const collection = await this.collectionPath(object, object.metadata.namespace, signal);
    return this.request(`${collection}?fieldManager=${FIELD_MANAGER}`, { method: 'POST', body: object, signal });
  }

  /** Overwrites the object whole. With `metadata.resourceVersion`, a concurrent change makes it fail with 409. */
  replace<Sent extends KubeObject>(object: Sent, signal?: AbortSignal): Promise<Sent> {
    return this.#send(object, '', { method: 'PUT', body: object, signal });
  }

  /** Tells whether the object was created. */
  async createIfAbsent(object: KubeObject, signal?: AbortSignal): Promise<boolean> {
    return (await this.create(object, signal).catch(ignoreStatus(409))) !== undefined;
  }

  /** Creates the object or overwrites it whole. Much quicker than `apply` for one as large as a CRD. */
  async put(object: KubeObject, signal?: AbortSignal): Promise<void> {
    await retryOnConflict(async () => {
      const existing = await this.find(object, signal);
      const metadata = { ...object.metadata, resourceVersion: existing?.metadata.resourceVersion };
      await (existing ? this.replace({ ...object, metadata }, signal) : this.create(object, signal));
    });
  }

  /** A JSON merge patch. With `metadata.resourceVersion` in it, a concurrent change makes it fail with 409. */
  patch<Patched extends KubeObject>(
    object: Patched,
    patch: object,
    part: '' | '/status' = '',
    signal?: AbortSignal,
  ): Promise<Patched> {
    return this.#send(object, part, {
      method: 'PATCH',
      body: patch,
      contentType: 'application/merge-patch+json',
      signal,
    });
  }

  /** In the background by default, since the system has no garbage collector to finish any other kind of deletion. */
  async delete(
    ref: KubeObject,
    signal?: AbortSignal,
    { propagation, ...preconditions }: DeleteOptions = {},
  ): Promise<void> {
    const body = { propagationPolicy: propagation ?? 'Background', preconditions };
    await this.#send(ref, '', { method: 'DELETE', body, signal }).catch(ignoreStatus(404));
  }

  async #send<Reply>(ref: KubeObject, suffix: string, request: Request): Promise<Reply> {
    const collection = await this.collectionPath(ref, ref.metadata.namespace, request.signal);
    return this.request(`${collection}/${encodeURIComponent(ref.metadata.name)}${suffix}`, request);
  }

  async #reaching<Value>(transfer: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
    try {
      // A credential plugin or a proxy's handshake does not follow the signal.
      return await (signal ? unlessAborted(transfer, signal) : transfer);
    } catch (error) {
      signal?.throwIfAborted();
      throw error instanceof SlipwayError ? error : unreachable(this.server, error);
    }
  }
}
