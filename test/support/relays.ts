// Servers that stand between a client and one real API server.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import type { Kube } from '../../shared/node/kube/client.ts';
import { sendRequest } from '../../shared/node/kube/send.ts';

async function listening(server: net.Server, host = '127.0.0.1') {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, host), 'listening');
  const disconnect = () => sockets.forEach((socket) => socket.destroy());
  const address = `${host}:${(server.address() as net.AddressInfo).port}`;
  return { address, disconnect, [Symbol.dispose]: () => void (server.close(), disconnect()) };
}

function splice(client: net.Socket, { hostname, port }: URL) {
  const upstream = net.connect(Number(port), hostname).on('error', () => client.destroy());
  client
    .on('close', () => upstream.destroy())
    .pipe(upstream)
    .pipe(client);
}

/** The same server at an address that its certificate does not name. */
export function startAlias(server: string, host = '127.0.0.9') {
  return listening(
    net.createServer((client) => splice(client, new URL(server))),
    host,
  );
}

/** Wants the login `ann:p@ss`. Whatever it is asked for, it leads only to `server`. */
export async function startHttpProxy(server: string) {
  const asked: string[] = [];
  const proxy = http.createServer().on('connect', (request, client: net.Socket) => {
    if (request.headers['proxy-authorization'] !== `Basic ${btoa('ann:p@ss')}`)
      return void client.end('HTTP/1.1 407 No\r\n\r\n');
    asked.push(request.url!);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(client, new URL(server));
  });
  return { asked, ...(await listening(proxy)) };
}

export async function startSocksProxy(server: string) {
  const askedPorts: number[] = [];
  const proxy = net.createServer((client) =>
    client.once('data', () => {
      client.write(Buffer.from([5, 0]));
      client.once('data', (request: Buffer) => {
        askedPorts.push(request.readUInt16BE(request.length - 2));
        client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        splice(client, new URL(server));
      });
    }),
  );
  return { askedPorts, ...(await listening(proxy)) };
}

export interface Faults {
  /** Drops what the server sends, and keeps the connections open. */
  silent?: boolean;
  /** Sees each request before it is sent, and may change its path or hold it up. */
  before?: (method: string, path: string) => string | undefined | Promise<string | undefined>;
  /** Whether to hang up in place of the server's answer. */
  loseAnswer?: (method: string, path: string) => boolean;
}

/** Plain HTTP in front of `kube`, like `kubectl proxy`, with faults that a test switches on. */
export async function startFaultyRelay(kube: Kube) {
  const faults: Faults = {};
  const answers: string[] = [];
  async function relay(request: http.IncomingMessage, response: http.ServerResponse) {
    const { method = 'GET', url = '', headers } = request;
    const body = await text(request);
    const path = (await faults.before?.(method, url)) ?? url;
    const answer = await sendRequest(kube.connection, path, {
      method,
      body: body ? JSON.parse(body) : undefined,
      contentType: headers['content-type'],
      accept: headers.accept,
    });
    response.on('close', () => answer.destroy());
    answer.on('error', () => {});
    if (faults.loseAnswer?.(method, url)) return void response.destroy();
    let muted = false;
    const isHeard = () => !(muted ||= faults.silent === true);
    if (isHeard()) response.writeHead(answer.statusCode!).flushHeaders();
    answer.on('data', (chunk) => isHeard() && answers.push(String(chunk)) && response.write(chunk));
    answer.on('end', () => isHeard() && response.end());
  }
  const server = http.createServer(
    (request, response) => void relay(request, response).catch(() => response.destroy()),
  );
  return { faults, answers, ...(await listening(server)) };
}
