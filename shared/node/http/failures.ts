// How a request's failures are worded, whoever it was for.
import type { ErrorCode } from '../../common/error-codes.ts';
import { codeOf, messageOf, SlipwayError } from '../../common/errors.ts';
import { proxyFromEnvironment } from './proxy.ts';

/** What a caller says when its server cannot be reached. */
export interface Unreachable {
  code: ErrorCode;
  remedy: string;
}

const REASONS: Record<string, string> = {
  ECONNREFUSED: 'it refused the connection',
  ECONNRESET: 'it closed the connection',
  UND_ERR_SOCKET: 'it closed the connection',
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: 'it closed the connection',
  ENOTFOUND: 'there is no such host',
  EAI_AGAIN: 'its name could not be looked up',
  ENETUNREACH: 'there is no route to it',
  EHOSTUNREACH: 'there is no route to it',
  UND_ERR_CONNECT_TIMEOUT: 'it did not answer in time',
  UND_ERR_HEADERS_TIMEOUT: 'it did not answer in time',
  UND_ERR_BODY_TIMEOUT: 'it stopped answering',
};

/** Whether a server answered TLS with something else. */
export function lacksTls(error: unknown): boolean {
  return /^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/.test(codeOf(error) ?? '');
}

export function hasTimedOut({ reason }: AbortSignal): boolean {
  return reason instanceof Error && reason.name === 'TimeoutError';
}

/** What to throw for `cause`. A request that was cancelled keeps the reason for that. */
export function failureOf(
  url: URL,
  cause: unknown,
  { signal, unreachable }: { signal: AbortSignal; unreachable: Unreachable },
): unknown {
  if (signal.aborted && !hasTimedOut(signal)) return signal.reason;
  if (cause instanceof SlipwayError) return cause;
  const known = lacksTls(cause) ? 'it does not speak TLS' : REASONS[codeOf(cause) ?? ''];
  const said = messageOf(cause).replace(
    /^Proxy (?:response|Authentication Required) \((\d+)\).*/,
    'the proxy answered HTTP $1',
  );
  const why = signal.aborted ? 'it did not answer in time' : (known ?? said.trim());
  const way = proxyFromEnvironment(url) ? ' by your proxy' : '';
  const { code, remedy } = unreachable;
  return new SlipwayError(code, `Cannot reach ${url.host}${way}: ${why}.`, { remedy, cause });
}

export function tooLarge({ host }: URL, maxBytes: number): SlipwayError {
  const limit = maxBytes < 2 ** 20 ? `${Math.ceil(maxBytes / 1024)} KiB` : `${Math.ceil(maxBytes / 2 ** 20)} MiB`;
  return new SlipwayError('answer-too-large', `The answer from ${host} is over ${limit}, the limit.`, {
    remedy: 'Check the address, and that no proxy or sign-in page answers in its place.',
  });
}

export function rateLimited({ host }: URL, waitMs: number): SlipwayError {
  const seconds = Math.ceil(Math.max(waitMs, 1000) / 1000);
  return new SlipwayError('rate-limited', `${host} is getting too many requests, and asks for fewer (HTTP 429).`, {
    remedy: `Wait ${seconds > 120 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} s`} or more, then try again.`,
  });
}

export function badRedirect({ host }: URL, why: string): SlipwayError {
  return new SlipwayError('bad-redirect', `${host} ${why}.`, {
    remedy: 'Check the address, and that no proxy or sign-in page answers in its place.',
  });
}
