import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo, Server, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { TLSSocket } from 'node:tls';
import { createCa, issue } from '../../electron/engine/system/certificates.ts';

export interface Recorded {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** A `body` that is not a string is sent as JSON. */
export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export type Responder = (request: Recorded) => Reply | undefined;

const REFUSAL: Reply = { status: 403, body: { error: { code: 'Recorded', message: 'Recorded, and not forwarded.' } } };

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/**
 * A proxy on loopback that ends TLS for any host with a test CA, records each request, and forwards nothing.
 * What `respond` leaves unanswered gets a 403.
 */
export async function startRecordingProxy(respond: Responder = () => undefined) {
  const authority = await createCa('Slipway test proxy');
  const folder = mkdtempSync(join(tmpdir(), 'slipway-proxy-'));
  const caFile = join(folder, 'ca.pem');
  writeFileSync(caFile, authority.cert);
  const requests: Recorded[] = [];
  const tunnels: string[] = [];
  const sockets = new Set<Socket>();

  async function record(incoming: IncomingMessage, response: ServerResponse) {
    const { method = 'GET', url = '/', headers } = incoming;
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = {
      method,
      url: new URL(url.startsWith('/') ? `https://${headers.host}${url}` : url),
      headers,
      body,
    };
    requests.push(request);
    const reply = respond(request) ?? REFUSAL;
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body ?? {}));
  }

  async function endTls(target: string, socket: Socket) {
    tunnels.push(target);
    const host = target.replace(/:\d+$/, '');
    const pair = await issue(authority, { name: 'recorded', hosts: [host] });
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    proxy.emit('connection', new TLSSocket(socket, { isServer: true, ...pair }));
  }

  const onRequest = (incoming: IncomingMessage, response: ServerResponse) => void record(incoming, response);
  const proxy = createServer(onRequest).on('connect', ({ url }, socket) => void endTls(url!, socket as Socket));
  const serving = await issue(authority, { name: 'recorded', hosts: ['127.0.0.1', 'localhost'] });
  const direct = createTlsServer(serving, onRequest);
  for (const server of [proxy, direct] as Server[]) {
    server.on('connection', (socket) => {
      sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
    });
  }
  const url = `http://127.0.0.1:${await listen(proxy)}`;

  return {
    url,
    /** The same recorder as a plain HTTPS server, for a provider that has an endpoint setting. */
    origin: `https://127.0.0.1:${await listen(direct)}`,
    ca: authority.cert,
    caFile,
    /** Sends Slipway and its controllers through the proxy, and makes them trust it. */
    env: {
      HTTPS_PROXY: url,
      https_proxy: url,
      HTTP_PROXY: url,
      http_proxy: url,
      NO_PROXY: '',
      no_proxy: '',
      SSL_CERT_FILE: caFile,
      NODE_EXTRA_CA_CERTS: caFile,
    },
    requests,
    /** The `host:port` of every CONNECT, whether or not a request followed. */
    tunnels,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await Promise.all([proxy, direct].map((server) => new Promise((done) => server.close(done))));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type RecordingProxy = Awaited<ReturnType<typeof startRecordingProxy>>;
