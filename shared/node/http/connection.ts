// One connection to one server, direct or by a proxy. This is the only file that loads undici.
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { addAbortSignal } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { buildConnector, Client, type Dispatcher, ProxyAgent } from 'undici';
import { messageOf, SlipwayError } from '../../common/errors.ts';
import { hostOf, portOf, proxyFromEnvironment } from './proxy.ts';
import { trustStore, type ServerCertificate } from './trust.ts';

const CONNECT_LIMIT_MS = 30_000;
const SOCKS_PORT = 1080;

type Connector = buildConnector.connector;

export interface ConnectionOptions {
  ca?: string;
  /** Sees a TLS server's certificate before anything is sent, and throws to refuse it. */
  verify: (server: ServerCertificate) => void;
  /** Closes every socket. */
  signal: AbortSignal;
}

function certificateOf(socket: TLSSocket): ServerCertificate {
  const certificate = socket.getPeerX509Certificate();
  if (!certificate) throw new Error('it showed no certificate');
  return { certificate, verifyError: socket.authorized ? undefined : messageOf(socket.authorizationError) };
}

/** undici writes nothing until its connector has handed the socket over. */
function verifying(connect: Connector, verify: ConnectionOptions['verify']): Connector {
  return (target, done) =>
    connect(target, (failure, socket) => {
      if (failure) return done(failure, null);
      try {
        if (target.protocol === 'https:') verify(certificateOf(socket as TLSSocket));
      } catch (error) {
        socket.destroy();
        return done(error as Error, null);
      }
      done(null, socket);
    });
}

/** undici's own SOCKS agent has no place for `verifying`. As with kubectl, the proxy looks the server's name up. */
function bySocks(proxy: URL, url: URL, connect: Connector, signal: AbortSignal): Connector {
  async function tunnel(): Promise<Socket> {
    const { SocksClient } = (await import('socks')).default;
    const login = { userId: unescape(proxy.username), password: unescape(proxy.password) };
    const { socket } = await SocksClient.createConnection({
      command: 'connect',
      proxy: { type: 5, host: hostOf(proxy), port: Number(proxy.port || SOCKS_PORT), ...login },
      destination: { host: hostOf(url), port: Number(portOf(url)) },
      timeout: CONNECT_LIMIT_MS,
    }).catch((error: unknown) => {
      // The library's error holds the proxy's password.
      throw new Error(messageOf(error));
    });
    return addAbortSignal(signal, socket);
  }
  return (target, done) =>
    void tunnel().then(
      (socket) => (url.protocol === 'https:' ? connect({ ...target, httpSocket: socket }, done) : done(null, socket)),
      (failure: Error) => done(failure, null),
    );
}

export async function connectionTo(url: URL, { ca, verify, signal }: ConnectionOptions): Promise<Dispatcher> {
  const limits = { timeout: CONNECT_LIMIT_MS, signal };
  const trust = url.protocol === 'https:' && { secureContext: await trustStore(ca), rejectUnauthorized: false };
  const direct = buildConnector({ ...limits, ...trust });
  const client = (origin: string | URL, connect: Connector): Client =>
    new Client(origin, { connect: verifying(connect, verify) });

  const address = proxyFromEnvironment(url);
  if (!address) return client(url.origin, direct);
  const proxy = URL.parse(address);
  if (proxy && /^socks5h?:$/.test(proxy.protocol)) return client(url.origin, bySocks(proxy, url, direct, signal));
  if (!proxy || !/^https?:$/.test(proxy.protocol)) {
    // The address is not quoted, since it may hold a password.
    throw new SlipwayError('invalid-proxy', "The proxy's address must start with http://, https:// or socks5://.", {
      remedy: 'Correct HTTPS_PROXY and HTTP_PROXY, then try again.',
    });
  }
  return new ProxyAgent({
    uri: proxy.origin,
    token: basicLogin(proxy),
    // Many proxies tunnel only to port 443.
    proxyTunnel: false,
    proxyTls: { ...limits, ...(proxy.protocol === 'https:' && { secureContext: await trustStore() }) },
    requestTls: { ...limits, ...trust },
    factory: (origin, options) => client(origin, (options as { connect: Connector }).connect),
  });
}

/** The Authorization header for a login that an address holds. */
export function basicLogin({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}
