// HTTP to the store and its download servers, by the user's proxy and authorities. It carries no credential.
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { codeOf, InputError, messageOf, SlipwayError } from '../../../shared/errors.ts';
import { agentFor, proxyFromEnvironment } from '../../kube/access/proxy.ts';
import { authorities, REASONS } from '../../platforms/cloud/http.ts';
import { unlessAborted } from '../../process/wait.ts';

const PUBLIC_STORE = 'https://api.charmhub.io';
const SILENCE_LIMIT_MS = 30_000;
const MAX_REDIRECTS = 5;

export interface StoreResponse {
  status: number;
  body: AsyncIterable<Buffer>;
}

export function storeUrl(path: string): URL {
  const setting = process.env.SLIPWAY_CHARMHUB_URL || PUBLIC_STORE;
  if (setting === 'off') {
    throw new InputError(
      'charmhub-off',
      'Charmhub is switched off, so a charm must be a file or folder on this machine.',
      {
        remedy:
          'Check the path, or unset SLIPWAY_CHARMHUB_URL. `slipway app examples` lists the charms that come with Slipway.',
      },
    );
  }
  const base = URL.parse(setting);
  if (base && /^https?:$/.test(base.protocol)) return new URL(base.pathname.replace(/\/*$/, path), base);
  throw new InputError('usage', 'SLIPWAY_CHARMHUB_URL is not an address that starts with https:// or http://.', {
    remedy: 'Correct it, or unset it to use Charmhub itself.',
  });
}

export function storeFault(why: string): SlipwayError {
  return new SlipwayError('store-failed', `The store at ${storeUrl('').host} ${why}.`, {
    remedy: 'Try again later. If you set SLIPWAY_CHARMHUB_URL, check that it is the address of a charm store’s API.',
  });
}

/** An address that the store gave. It may not lead from TLS to plain HTTP. */
export function onwardUrl(address: string, from: URL): URL {
  const url = URL.parse(address, from.href);
  if (url && (url.protocol === 'https:' || url.protocol === from.protocol)) return url;
  throw storeFault(`points to ${JSON.stringify(address.slice(0, 100))}, which is not an https:// address`);
}

function unreachable(url: URL, error: unknown): SlipwayError {
  const why = REASONS[codeOf(error) ?? ''] ?? messageOf(error).trim();
  const way = proxyFromEnvironment(url) ? ' by your proxy' : '';
  return new SlipwayError('store-unreachable', `Cannot reach the charm store at ${url.host}${way}: ${why}.`, {
    remedy:
      'Check your network, HTTPS_PROXY and NO_PROXY. A charm on this machine is named by its path, such as ./web.',
    cause: error,
  });
}

async function* chunksOf(url: URL, response: IncomingMessage, signal: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* response as AsyncIterable<Buffer>;
  } catch (error) {
    signal.throwIfAborted();
    throw unreachable(url, error);
  }
}

/** Follows redirects. With `json` it is a POST. The connection lasts until `read` is done. */
export async function withResponse<Result>(
  url: URL,
  { json, signal }: { json?: object; signal: AbortSignal },
  read: (response: StoreResponse) => Promise<Result>,
  redirectsLeft = MAX_REDIRECTS,
): Promise<Result> {
  const secure = url.protocol === 'https:';
  const trust = secure && { secureContext: await authorities() };
  using stack = new DisposableStack();
  const agent = stack.adopt(await agentFor(url, proxyFromEnvironment(url)), (own) => own.destroy());
  const headers = { 'user-agent': 'slipway', ...(json && { 'content-type': 'application/json' }) };
  const options = { ...trust, agent, method: json ? 'POST' : 'GET', headers, signal, timeout: SILENCE_LIMIT_MS };
  const request = stack.adopt((secure ? https : http).request(url, options), (own) => own.destroy());
  let response: IncomingMessage | undefined;
  request.on('error', () => undefined);
  request.on('timeout', () => (response ?? request).destroy(new Error('it stopped answering')));
  try {
    // A proxy's handshake does not hear the signal.
    const answered = once(request.end(json && JSON.stringify(json)), 'response');
    [response] = (await unlessAborted(answered, signal)) as [IncomingMessage];
  } catch (error) {
    signal.throwIfAborted();
    throw unreachable(url, error);
  }
  response.on('error', () => undefined);
  const {
    statusCode: status = 0,
    headers: { location },
  } = response;
  if (status < 300 || status > 399 || !location) return await read({ status, body: chunksOf(url, response, signal) });
  if (redirectsLeft === 0) throw storeFault(`redirects more than ${MAX_REDIRECTS} times`);
  return await withResponse(onwardUrl(location, url), { json, signal }, read, redirectsLeft - 1);
}

export async function* atMost(body: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw storeFault(`sent more than the ${maxBytes} bytes that it may`);
    yield chunk;
  }
}
