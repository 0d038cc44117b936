// The client for Slipway's own calls to a cloud account. It follows no redirect, so a credential goes to one place only.
import type { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import http, { type ClientRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { createSecureContext, getCACertificates, type SecureContext, type TLSSocket } from 'node:tls';
import { codeOf, messageOf, SlipwayError } from '../../../shared/errors.ts';
import { agentFor, proxyFromEnvironment } from '../../kube/access/proxy.ts';
import { readUserText } from '../../storage/user-files.ts';

const LIMIT_MS = 30_000;
const MIB = 1024 * 1024;
const MAX_BYTES = 16 * MIB;

export interface HttpRequest {
  /** GET, or POST when there is a body. */
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** Authorities to trust besides this machine's, in PEM. */
  ca?: string;
  /** The one certificate to accept, whoever issued it: its SHA-1 or SHA-256 in hex, with or without colons. */
  thumbprint?: string;
  /** Accepts any certificate. Only for when the user's own settings say so. */
  insecure?: boolean;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

export interface ServerCertificate {
  certificate: X509Certificate;
  /** Why this machine's authorities, and `ca`, do not vouch for it. Absent when they do. */
  distrust?: string;
}

export function hasThumbprint({ fingerprint, fingerprint256 }: X509Certificate, thumbprint: string): boolean {
  const wanted = thumbprint.replaceAll(':', '').toUpperCase();
  return [fingerprint, fingerprint256].some((one) => one.replaceAll(':', '') === wanted);
}

/** Resolves whatever the status. Throws `cloud-unreachable`, `certificate-untrusted` or `answer-too-large`. */
export function httpRequest(address: string | URL, request: HttpRequest): Promise<HttpResponse> {
  const url = new URL(address);
  return connected(url, request, async (pending, server) => {
    if (server) requireTrust(url, server, request);
    const [response] = (await once(pending.end(request.body), 'response')) as [IncomingMessage];
    return { status: response.statusCode ?? 0, headers: response.headers, text: await textOf(url, response) };
  });
}

/** Shakes hands with an https:// server, and sends it nothing. */
export function serverCertificate(url: URL, request: Pick<HttpRequest, 'ca' | 'signal'>): Promise<ServerCertificate> {
  return connected(url, request, (_, server) => {
    if (server) return server;
    throw new Error('it does not use TLS');
  });
}

/** The body as JSON, or nothing when it is not JSON. */
export function jsonIn({ text }: HttpResponse): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Node writes nothing before `end`, so `use` sees the certificate while the request is still with us. */
async function connected<Result>(
  url: URL,
  { body, method = body === undefined ? 'GET' : 'POST', headers, ca, signal }: HttpRequest,
  use: (pending: ClientRequest, server: ServerCertificate | undefined) => Result | Promise<Result>,
): Promise<Result> {
  const secure = url.protocol === 'https:';
  const proxy = proxyFromEnvironment(url);
  const trust = secure && { secureContext: await authorities(ca), rejectUnauthorized: false };
  const agent = await agentFor(url, proxy);
  const limit = AbortSignal.timeout(LIMIT_MS);
  const until = AbortSignal.any([signal, limit]);
  let pending: ClientRequest | undefined;
  try {
    const options = { ...trust, agent, method, headers: { 'user-agent': 'slipway', ...headers }, signal: until };
    pending = (secure ? https : http).request(url, options).on('error', () => {});
    return await use(pending, secure ? await handshake(pending, until) : undefined);
  } catch (error) {
    if (error instanceof SlipwayError) throw error;
    const isLate = limit.aborted || (signal.reason instanceof Error && signal.reason.name === 'TimeoutError');
    if (!isLate) signal.throwIfAborted();
    const why = isLate ? 'it did not answer in time' : (REASONS[codeOf(error) ?? ''] ?? messageOf(error).trim());
    throw new SlipwayError('cloud-unreachable', `Cannot reach ${url.host}${proxy ? ' by your proxy' : ''}: ${why}.`, {
      remedy: 'Check the address, your network or VPN, and HTTPS_PROXY and NO_PROXY, then try again.',
      cause: error,
    });
  } finally {
    pending?.destroy();
    agent.destroy();
  }
}

export const REASONS: Record<string, string> = {
  ECONNREFUSED: 'it refused the connection',
  ECONNRESET: 'it closed the connection',
  ENOTFOUND: 'there is no such host',
  EAI_AGAIN: 'its name could not be looked up',
  ENETUNREACH: 'there is no route to it',
  EHOSTUNREACH: 'there is no route to it',
  EPROTO: 'it does not speak TLS',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS',
};

/** Reading some 300 certificates takes longer than a call does. */
let latest: { added: string; context: SecureContext } | undefined;

/** What the controllers trust too, so that a call that works here works there. */
export async function authorities(more = ''): Promise<SecureContext> {
  const file = process.env.SSL_CERT_FILE;
  const named = file ? await readUserText(file, 'SSL_CERT_FILE', MAX_BYTES) : '';
  if (latest?.added !== named + more) {
    const all = new Set([...getCACertificates('default'), ...getCACertificates('system'), named, more]);
    latest = { added: named + more, context: createSecureContext({ ca: [...all].filter(Boolean) }) };
  }
  return latest.context;
}

async function handshake(pending: ClientRequest, signal: AbortSignal): Promise<ServerCertificate> {
  const [socket] = (await once(pending, 'socket', { signal })) as [TLSSocket];
  await once(socket, 'secureConnect', { signal });
  const certificate = socket.getPeerX509Certificate();
  if (!certificate) throw new Error('it showed no certificate');
  return { certificate, distrust: socket.authorized ? undefined : messageOf(socket.authorizationError) };
}

function requireTrust(url: URL, { certificate, distrust }: ServerCertificate, request: HttpRequest): void {
  const { thumbprint, insecure } = request;
  if (thumbprint ? hasThumbprint(certificate, thumbprint) : insecure || !distrust) return;
  const why = thumbprint ? `its thumbprint is ${certificate.fingerprint256}, not the approved one` : distrust;
  throw new SlipwayError(
    'certificate-untrusted',
    `The certificate of ${url.host} is not trusted (${why}), so nothing was sent to it.`,
    {
      remedy: thumbprint
        ? 'Ask its administrator whether the certificate has changed, and only then approve the new one.'
        : 'Check the address, and give the certificate of the authority that issued it.',
    },
  );
}

async function textOf(url: URL, response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) {
      throw new SlipwayError('answer-too-large', `The answer from ${url.host} is over ${MAX_BYTES / MIB} MiB.`, {
        remedy: 'Check that the address is that of the cloud’s API.',
      });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
