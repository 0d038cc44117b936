import http from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { checkServerIdentity, createSecureContext, getCACertificates } from 'node:tls';
import { messageOf } from '../../../common/errors.ts';
import { proxyFromEnvironment } from '../../http/proxy.ts';
import { EXPIRED_REMEDY, KubeError } from '../client.ts';
import type { Connection } from '../connection.ts';
import { base64 } from '../objects.ts';
import { type Credentials, credentialsOf } from './credentials.ts';
import { pemIn } from './pem.ts';
import { invalidKubeconfig, type Located } from './read.ts';
import type { ClusterEntry, UserEntry } from './schema.ts';

/** kubectl takes a bare `host:port` too. */
export function serverUrl({ server, ...cluster }: ClusterEntry): URL | undefined {
  const hasTls =
    cluster['certificate-authority'] || cluster['certificate-authority-data'] || cluster['insecure-skip-tls-verify'];
  const url = server ? URL.parse(server.includes('://') ? server : `${hasTls ? 'https' : 'http'}://${server}`) : null;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** Without a password that the address may hold, since it is shown. */
export function addressOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, '');
}

function infoForPlugin(
  { folder: _folder, extensions, ...cluster }: Located<ClusterEntry>,
  ca: string | undefined,
): object {
  const config = extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension;
  return { ...cluster, 'certificate-authority': undefined, 'certificate-authority-data': ca && base64(ca), config };
}

function checked(credentials: Credentials): Credentials {
  try {
    if (credentials.cert) createSecureContext({ cert: credentials.cert, key: credentials.key });
    return credentials;
  } catch (error) {
    throw invalidKubeconfig(`The kubeconfig's client certificate and key cannot be used: ${messageOf(error)}`);
  }
}

/** For an expired certificate a server would only say "Unauthorized". With a token as well, it may still let us in. */
function refuseExpired({ cert, headers }: Credentials): void {
  const ends = cert && !headers.authorization ? new X509Certificate(cert).validToDate : undefined;
  if (ends && ends.getTime() < Date.now())
    throw new KubeError(401, `The kubeconfig's client certificate expired on ${ends.toUTCString()}.`, EXPIRED_REMEDY);
}

/** Sends nothing and runs no plugin until the first request. */
export async function connectionTo(
  url: URL,
  cluster: Located<ClusterEntry>,
  user: Located<UserEntry>,
): Promise<Connection> {
  const server = addressOf(url);
  const agent = await agentFor(url, cluster['proxy-url'] || proxyFromEnvironment(url));
  // As from kubectl, credentials never travel in the clear.
  if (url.protocol === 'http:') return { server, requestOptions: () => Promise.resolve({ agent }) };

  const ca = await pemIn(cluster, 'certificate-authority');
  const tls: RequestOptions = {
    ca: ca ?? [...getCACertificates('default'), ...getCACertificates('system')],
    rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
    ...(cluster['tls-server-name'] && serverNameOptions(cluster['tls-server-name'])),
  };
  async function fetchCredentials(): Promise<Credentials> {
    const credentials = checked(await credentialsOf(user, infoForPlugin(cluster, ca)));
    refuseExpired(credentials);
    return credentials;
  }
  let current = user.exec ? undefined : await fetchCredentials();
  // Shared, so that requests made together run a plugin once.
  let fetching: Promise<Credentials> | undefined;
  return {
    server,
    async requestOptions(): Promise<RequestOptions> {
      if (!current || current.expiresAt <= Date.now())
        current = await (fetching ??= fetchCredentials().finally(() => (fetching = undefined)));
      return { ...tls, agent, cert: current.cert, key: current.key, headers: current.headers };
    },
    forgetCredentials: () => (current = undefined),
  };
}

/** TLS cannot ask for an address by name, but a certificate can be checked against one. */
function serverNameOptions(name: string): RequestOptions {
  if (!isIP(name)) return { servername: name };
  return { servername: '', checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate) };
}

async function agentFor(server: URL, proxyUrl: string | undefined): Promise<http.Agent> {
  const secure = server.protocol === 'https:';
  const options = { keepAlive: true };
  if (!proxyUrl) return secure ? new https.Agent(options) : new http.Agent(options);
  const proxy = URL.parse(proxyUrl);
  if (proxy?.protocol === 'socks5:' || proxy?.protocol === 'socks5h:') {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // kubectl leaves the server's name for the proxy to look up.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), options);
  }
  // The address is not quoted, since it may hold a password.
  if (proxy?.protocol !== 'http:' && proxy?.protocol !== 'https:')
    throw invalidKubeconfig("The proxy's address must start with http://, https:// or socks5://.");
  const { HttpProxyAgent, HttpsProxyAgent } = await import('hpagent');
  return secure ? new HttpsProxyAgent({ ...options, proxy }) : new HttpProxyAgent({ ...options, proxy });
}
