// A charm store on loopback with the find, info and refresh calls of Charmhub's public API.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { CPU } from '../../../electron/engine/models/charmhub/releases.ts';
import { packCharm } from '../../../electron/engine/models/charms/pack-charm.ts';

export interface Publication {
  folder: string;
  /** With its track. */
  channel?: string;
  base?: string;
  architecture?: string;
  /** A file's contents, or an image's details. */
  resources?: Record<string, string | { ImageName: string; Username?: string; Password?: string }>;
  deployableOn?: string[];
}

/** Only the dotted `fields` of a value, as the store gives no more than is asked for. */
function pick(value: any, fields: string[][]): any {
  if (Array.isArray(value)) return value.map((item) => pick(item, fields));
  if (!value || fields.some((field) => field.length === 0)) return value;
  const below = (key: string) => fields.filter(([first]) => first === key).map((field) => field.slice(1));
  const asked = Object.keys(value).filter((key) => below(key).length > 0);
  return Object.fromEntries(asked.map((key) => [key, pick(value[key], below(key))]));
}

export class LoopbackStore {
  url = '';
  /** The path of each request. */
  readonly requests: string[] = [];
  /** For a fault: true when it has answered in the store's place. */
  intercept: ((path: string, response: ServerResponse) => unknown) | undefined;
  /** By SHA-256. */
  readonly blobs = new Map<string, Buffer>();
  readonly #revisions: any[] = [];
  readonly #server = createServer((request, response) => void this.#serve(request, response));

  static async start() {
    const store = new LoopbackStore();
    await once(store.#server.listen(0, '127.0.0.1'), 'listening');
    store.url = `http://127.0.0.1:${(store.#server.address() as AddressInfo).port}`;
    return store;
  }

  /** A new revision, of the charm and of each resource. The first track of a charm is its default. */
  async publish({ folder, channel = 'latest/stable', base = '24.04', architecture = CPU, ...rest }: Publication) {
    await using charm = await packCharm(folder, AbortSignal.timeout(240_000));
    const { name, summary } = charm.info;
    const revision = this.#of(name).length + 1;
    const [track, risk, branch] = channel.split('/');
    const place = { name: channel, track, risk, base: { name: 'ubuntu', channel: base, architecture } };
    const resources = Object.entries(rest.resources ?? {}).map(([resource, content]) => ({
      name: resource,
      revision,
      type: typeof content === 'string' ? 'file' : 'oci-image',
      download: this.#offer(Buffer.from(typeof content === 'string' ? content : JSON.stringify(content))),
    }));
    const publisher = { 'display-name': 'Slipway Tests' };
    const result = { title: name, summary, publisher, 'deployable-on': rest.deployableOn ?? ['kubernetes'] };
    const download = this.#offer(readFileSync(charm.archive));
    this.#revisions.unshift({ name, revision, place, branch, result, download, resources });
    return { revision, sha256: charm.sha256 };
  }

  async [Symbol.asyncDispose]() {
    this.#server.closeAllConnections();
    await once(this.#server.close(), 'close');
  }

  /** The newest first. */
  #of(name: string) {
    return this.#revisions.filter((one) => one.name === name);
  }

  #offer(bytes: Buffer) {
    const hash = createHash('sha256').update(bytes).digest('hex');
    this.blobs.set(hash, bytes);
    return { url: `${this.url}/api/v1/download/${hash}`, size: bytes.length, 'hash-sha-256': hash };
  }

  #entry(name: string, fields: string | null) {
    const revisions = this.#of(name);
    const slots = Map.groupBy(revisions, ({ place }) => JSON.stringify(place));
    const released = [...slots.values()].filter(([{ branch }]) => !branch);
    const map = released.map(([{ place, revision }]) => ({
      channel: { ...place, 'released-at': '2026-03-01T11:00:00+00:00' },
      revision: { revision },
    }));
    const first = map.find(({ channel }) => channel.track === revisions.at(-1).place.track);
    const whole = { result: revisions[0].result, 'channel-map': map, 'default-release': first };
    return { type: 'charm', id: name, name, ...pick(whole, fields?.split(',').map((one) => one.split('.')) ?? []) };
  }

  #resolve(action: any, fields: string[]) {
    const revisions = this.#of(action.name);
    const isWanted = ({ revision, place }: any) =>
      action.channel === undefined
        ? revision === action.revision
        : place.name === action.channel && Object.entries(place.base).every(([key, is]) => action.base?.[key] === is);
    const found = revisions.find(isWanted);
    const common = { 'instance-key': action['instance-key'], name: action.name };
    const error = { code: 'revision-not-found', message: 'No revision was found in the Store.' };
    if (!found) return { ...common, result: 'error', charm: null, error };
    const pinned = revisions
      .flatMap(({ resources }) => resources)
      .filter((one) =>
        action['resource-revisions']?.some((pin: any) => pin.name === one.name && pin.revision === one.revision),
      );
    // Resources are released with a channel, so a revision alone has none.
    const released = action.channel === undefined ? [] : found.resources;
    const resources = [...pinned, ...released.filter((one: any) => !pinned.some(({ name }) => name === one.name))];
    return {
      ...common,
      result: action.action,
      charm: pick(
        { ...found, resources },
        fields.map((field) => [field]),
      ),
    };
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url!, this.url);
    this.requests.push(pathname);
    if (this.intercept?.(pathname, response)) return;
    const answer = (body: object, status = 200) => response.writeHead(status).end(JSON.stringify(body));
    const last = pathname.split('/').at(-1)!;
    const fields = searchParams.get('fields');
    if (pathname === '/v2/charms/find') {
      const words = (searchParams.get('q') ?? '').toLowerCase();
      const hits = this.#revisions.filter(({ name, result }) =>
        `${name} ${result.summary}`.toLowerCase().includes(words),
      );
      return answer({ results: [...new Set(hits.map(({ name }) => name))].map((name) => this.#entry(name, fields)) });
    }
    if (pathname === '/v2/charms/refresh' && request.method === 'POST') {
      const body: any = await json(request);
      return answer({ 'error-list': [], results: body.actions.map((one: any) => this.#resolve(one, body.fields)) });
    }
    if (pathname.startsWith('/v2/charms/info/') && this.#of(last).length > 0) return answer(this.#entry(last, fields));
    if (pathname.startsWith('/api/v1/download/')) return response.writeHead(302, { location: `/cdn/${last}` }).end();
    if (pathname.startsWith('/cdn/') && this.blobs.has(last)) return response.end(this.blobs.get(last));
    return answer({ 'error-list': [{ code: 'resource-not-found', message: `No charm or bundle '${last}'.` }] }, 404);
  }
}
