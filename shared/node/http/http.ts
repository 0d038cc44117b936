// All HTTP outside Kubernetes, under one set of rules for proxies, trust, size, silence, retries and redirects.
import type { IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { backoff, pause } from '../async/wait.ts';
import { badRedirect, failureOf, hasTimedOut, rateLimited, tooLarge, type Unreachable } from './failures.ts';
import { requireTrust, type ServerCertificate, type Trust } from './trust.ts';

const MAX_BYTES = 16 * 1024 * 1024;
const SILENCE_LIMIT_MS = 30_000;
/** A registry checks a whole layer before it answers, and a mirror may fetch a whole file. */
const BULK_SILENCE_LIMIT_MS = 300_000;
const PIECE_BYTES = 64 * 1024;
const MAX_RETRIES = 4;
const BACKOFF = { firstMs: 250 };
const LONGEST_WAIT_MS = 60_000;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface HttpRequest extends Trust {
  /** GET, or POST when there is a body. */
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** The largest answer to take, if not 16 MiB. */
  maxBytes?: number;
  /** The request moves a large file, so the server may be silent for longer. */
  isBulk?: boolean;
  /** Another origin gets the body, which must therefore hold no secret, but no header that could. */
  followsRedirects?: boolean;
  unreachable: Unreachable;
  signal: AbortSignal;
}

interface ResponseHead {
  status: number;
  headers: IncomingHttpHeaders;
}

export interface StreamedResponse extends ResponseHead {
  body: AsyncIterable<Buffer>;
}

export interface HttpResponse extends ResponseHead {
  text: string;
}

type Reader<Result> = (response: StreamedResponse) => Promise<Result>;

/** Calls `read` whatever the status, except that a 429 is retried or thrown. The connection ends with `read`. */
export async function withResponse<Result>(first: URL, asked: HttpRequest, read: Reader<Result>): Promise<Result> {
  let [url, request] = [first, asked];
  for (let retries = 0, redirects = 0; ;) {
    const closed = new AbortController();
    try {
      const response = await exchange(url, request, closed.signal, (server) => requireTrust(url, server, request));
      const { status, headers } = response;
      const waitMs = waitAskedBy(response, retries);
      if (waitMs !== undefined && waitMs <= LONGEST_WAIT_MS && retries++ < MAX_RETRIES) {
        closed.abort();
        await pause(waitMs, request.signal).catch((reason: unknown) => {
          throw status === 429 && hasTimedOut(request.signal) ? rateLimited(url, waitMs) : reason;
        });
      } else if (status === 429) {
        throw rateLimited(url, waitMs ?? 0);
      } else if (request.followsRedirects && REDIRECTS.includes(status) && typeof headers.location === 'string') {
        if (redirects++ === MAX_REDIRECTS) throw badRedirect(first, `redirects more than ${MAX_REDIRECTS} times`);
        const next = onwardUrl(headers.location, url);
        if (next.origin !== url.origin) request = withoutCredentials(request);
        url = next;
      } else {
        return await read(response);
      }
    } finally {
      closed.abort();
    }
  }
}

export function requestText(url: URL, request: HttpRequest): Promise<HttpResponse> {
  return withResponse(url, request, async ({ body, ...head }) => ({ ...head, text: await text(body) }));
}

/** Makes a TLS handshake with an https:// server, and sends it nothing. */
export async function certificateAt(url: URL, request: HttpRequest): Promise<ServerCertificate> {
  if (url.protocol !== 'https:') throw failureOf(url, new Error('it does not use TLS'), request);
  let seen: ServerCertificate | undefined;
  const closed = new AbortController();
  const failure = await exchange(url, request, closed.signal, (server) => {
    seen = server;
    throw new Error('Only its certificate was wanted.');
  }).catch((error: unknown) => error);
  closed.abort();
  if (seen) return seen;
  throw failure;
}

/** An address that a server gave. It may not lead from TLS to plain HTTP. */
export function onwardUrl(address: string, from: URL): URL {
  const url = URL.parse(address, from.href);
  if (url && (url.protocol === 'https:' || url.protocol === from.protocol)) return url;
  throw badRedirect(from, `points to ${JSON.stringify(address.slice(0, 100))}, which is not an https:// address`);
}

/** Clouds name their credentials' headers as they please, so only headers known to be harmless are kept. */
function withoutCredentials({
  headers = {},
  thumbprint: _pin,
  insecure: _waiver,
  ...request
}: HttpRequest): HttpRequest {
  const harmless = Object.entries(headers).filter(([name]) => /^(accept|content-type)$/i.test(name));
  return { ...request, headers: Object.fromEntries(harmless) };
}

/** These answers say that the server did nothing, so any method may be sent again. */
function waitAskedBy({ status, headers }: ResponseHead, retries: number): number | undefined {
  const asked = String(headers['retry-after'] ?? '');
  if (status !== 429 && !(status === 503 && asked)) return undefined;
  const askedMs = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - Date.now();
  return Math.max(askedMs || 0, backoff(BACKOFF, retries + 1));
}

/** Sent whole, a body would count as silence for as long as a slow line takes over it. */
function* piecesOf(body: Buffer): Generator<Buffer> {
  for (let at = 0; at < body.length; at += PIECE_BYTES) yield body.subarray(at, at + PIECE_BYTES);
}

async function exchange(
  url: URL,
  request: HttpRequest,
  closed: AbortSignal,
  verify: (server: ServerCertificate) => void,
): Promise<StreamedResponse> {
  const { basicLogin, connectionTo } = await import('./connection.ts');
  const body = typeof request.body === 'string' ? Buffer.from(request.body) : request.body;
  const signal = AbortSignal.any([request.signal, closed]);
  const silenceMs = request.isBulk ? BULK_SILENCE_LIMIT_MS : SILENCE_LIMIT_MS;
  const own = { 'user-agent': 'slipway', authorization: basicLogin(url), 'content-length': body?.length.toString() };
  const given = Object.entries(request.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value] as const);
  try {
    signal.throwIfAborted();
    const connection = await connectionTo(url, { ca: request.ca, verify, signal });
    closed.addEventListener('abort', () => void connection.destroy());
    const response = await connection.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: request.method ?? (body ? 'POST' : 'GET'),
      headers: { ...own, ...Object.fromEntries(given) },
      body: body && body.length > PIECE_BYTES ? Readable.from(piecesOf(body)) : body,
      headersTimeout: silenceMs,
      bodyTimeout: silenceMs,
      signal,
    });
    response.body.on('error', () => undefined);
    const { statusCode: status, headers } = response;
    // undici gives a list only when there are several.
    const cookies = headers['set-cookie'] !== undefined && { 'set-cookie': [headers['set-cookie']].flat() };
    return { status, headers: { ...headers, ...cookies }, body: limited(url, response.body, request) };
  } catch (error) {
    throw failureOf(url, error, request);
  }
}

async function* limited(url: URL, body: AsyncIterable<Buffer>, request: HttpRequest): AsyncGenerator<Buffer> {
  const { maxBytes = MAX_BYTES } = request;
  let bytes = 0;
  const chunks = body[Symbol.asyncIterator]();
  for (;;) {
    // Not around the yield, where a full disk would be taken for a fault of the network.
    const { done, value } = await chunks
      .next()
      .catch((error: unknown) => Promise.reject(failureOf(url, error, request)));
    if (done) return;
    bytes += value.length;
    if (bytes > maxBytes) throw tooLarge(url, maxBytes);
    yield value;
  }
}
