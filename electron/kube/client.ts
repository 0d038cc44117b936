import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { text as readText } from 'node:stream/consumers';
import { messageOf, SlipwayError } from '../../shared/errors.ts';
import type { Connection } from './connection.ts';
import type { Kind, KubeObject } from './objects.ts';

const FIELD_MANAGER = 'slipway';
const SILENCE_LIMIT_MS = 70_000; // longer than the minute that a watch lasts

/** `status` is the HTTP status, or 0 when no answer came. */
export class KubeError extends SlipwayError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(status === 0 ? 'api-unreachable' : 'api-refused', message, {
      remedy: 'Try again. If it happens again, the logs of kube-apiserver say more.',
    });
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof KubeError && statuses.includes(error.status);
}

export interface Request {
  method?: string;
  body?: unknown;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
}

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

export interface ObjectList<Item> {
  items: Item[];
  metadata: { resourceVersion: string };
}

/** Sends objects as raw JSON: the generated clients drop fields that their models do not know. */
export class Kube {
  readonly #connection: Connection;
  readonly #resources = new Map<string, Resource>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  get server(): string {
    return this.#connection.server;
  }

  /** The response of a request that succeeded, still unread. */
  async open(path: string, request: Request = {}): Promise<IncomingMessage> {
    const { method = 'GET', body, contentType = 'application/json', accept = 'application/json', signal } = request;
    const options = await this.#connection.requestOptions();
    const headers = Object.assign(
      { accept, 'content-type': contentType, 'user-agent': FIELD_MANAGER },
      options.headers,
    );
    const response = await this.#reaching(
      new Promise<IncomingMessage>((resolve, reject) => {
        const url = this.server.replace(/\/$/, '') + path;
        const sent = https.request(url, { ...options, method, headers, signal, timeout: SILENCE_LIMIT_MS }, resolve);
        sent.on('timeout', () => sent.destroy(new Error('it stopped answering'))).on('error', reject);
        const payload = body === undefined ? '' : JSON.stringify(body);
        // Node frames no body of a DELETE by itself, and the server would take it for the next request.
        sent.setHeader('content-length', Buffer.byteLength(payload)).end(payload);
      }),
      signal,
    );
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) return response;
    throw new KubeError(status, refusalIn(await this.#reaching(readText(response), signal)) || `HTTP ${status}`);
  }

  async request<Reply>(path: string, request: Request = {}): Promise<Reply> {
    return JSON.parse(await this.#reaching(readText(await this.open(path, request)), request.signal)) as Reply;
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
    return ignoreMissing(this.#send<Found>(ref, '', { signal }));
  }

  async list<Item extends KubeObject>(kind: Kind, namespace?: string, signal?: AbortSignal): Promise<ObjectList<Item>> {
    const list = await this.request<ObjectList<Item>>(await this.collectionPath(kind, namespace, signal), { signal });
    // Items of built-in kinds come without their own kind.
    return { ...list, items: list.items.map((item) => ({ ...item, apiVersion: kind.apiVersion, kind: kind.kind })) };
  }

  /** Server-side apply: creates or updates, and a second time changes nothing. */
  apply<Sent extends KubeObject>(object: Sent, signal?: AbortSignal): Promise<Sent> {
    const request = { method: 'PATCH', body: object, contentType: 'application/apply-patch+yaml', signal };
    return this.#send(object, `?fieldManager=${FIELD_MANAGER}&force=true&fieldValidation=Strict`, request);
  }

  /** Tells whether it was created. */
  async createIfAbsent(object: KubeObject, signal?: AbortSignal): Promise<boolean> {
    const collection = await this.collectionPath(object, object.metadata.namespace, signal);
    try {
      await this.request(`${collection}?fieldManager=${FIELD_MANAGER}`, { method: 'POST', body: object, signal });
      return true;
    } catch (error) {
      if (hasStatus(error, 409)) return false;
      throw error;
    }
  }

  /** Creates the object or overwrites it whole. Much quicker than `apply` for one as large as a CRD. */
  async put(object: KubeObject, signal?: AbortSignal): Promise<void> {
    for (;;) {
      const existing = await this.find(object, signal);
      if (!existing && (await this.createIfAbsent(object, signal))) return;
      if (!existing) continue;
      const metadata = { ...object.metadata, resourceVersion: existing.metadata.resourceVersion };
      try {
        await this.#send(object, '', { method: 'PUT', body: { ...object, metadata }, signal });
        return;
      } catch (error) {
        if (!hasStatus(error, 409)) throw error;
      }
    }
  }

  /** A JSON merge patch. With `metadata.resourceVersion` in it, a concurrent change makes it fail with 409. */
  patch<Patched extends KubeObject>(object: Patched, patch: object, part: '' | '/status' = ''): Promise<Patched> {
    return this.#send(object, part, { method: 'PATCH', body: patch, contentType: 'application/merge-patch+json' });
  }

  /** In the background, since the system has no garbage collector to finish any other kind of deletion. */
  async delete(ref: KubeObject, signal?: AbortSignal): Promise<void> {
    await ignoreMissing(this.#send(ref, '', { method: 'DELETE', body: { propagationPolicy: 'Background' }, signal }));
  }

  async #send<Reply>(ref: KubeObject, suffix: string, request: Request): Promise<Reply> {
    const collection = await this.collectionPath(ref, ref.metadata.namespace, request.signal);
    return this.request(`${collection}/${encodeURIComponent(ref.metadata.name)}${suffix}`, request);
  }

  async #reaching<Value>(transfer: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
    try {
      return await transfer;
    } catch (error) {
      signal?.throwIfAborted();
      throw new KubeError(0, `Cannot reach ${this.server}: ${messageOf(error)}`);
    }
  }
}

async function ignoreMissing<Value>(attempt: Promise<Value>): Promise<Value | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

function refusalIn(body: string): string {
  try {
    return (JSON.parse(body) as { message?: string }).message ?? '';
  } catch {
    return body.trim().slice(0, 500);
  }
}
