import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { codeOf } from '../../common/errors.ts';
import type { Connection } from './connection.ts';

/** Longer than the minute after which the API server itself gives up on a request. */
const SILENCE_LIMIT_MS = 70_000;

export interface Request {
  method?: string;
  /** Sent as JSON, unless it is a stream. */
  body?: unknown;
  headers?: Record<string, string>;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  silenceLimitMs?: number;
}

/** Resolves with the response, whatever its status. */
export async function sendRequest(connection: Connection, path: string, request: Request): Promise<IncomingMessage> {
  const { method = 'GET', body, contentType = 'application/json', accept = 'application/json', signal } = request;
  const timeout = request.silenceLimitMs ?? SILENCE_LIMIT_MS;
  const options = await connection.requestOptions();
  const json = body === undefined || body instanceof Readable ? undefined : JSON.stringify(body);
  // Node gives a DELETE no length of its own accord, and the server would then not read its body.
  const length = json && { 'content-length': Buffer.byteLength(json) };
  const headers = Object.assign(
    { accept, 'content-type': contentType, 'user-agent': 'slipway' },
    length,
    request.headers,
    options.headers,
  );
  const url = connection.server.replace(/\/$/, '') + path;
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const sent = (url.startsWith('http:') ? http : https).request(url, {
      ...options,
      method,
      headers,
      signal,
      timeout,
    });
    // An abort just as the answer ends fails the socket after Node has taken its own listener off, which would crash us.
    sent.on('socket', (socket) => sent.reusedSocket || socket.on('error', () => undefined));
    sent.on('response', (received) => resolve((response = received)));
    sent.on('timeout', () => (response ?? sent).destroy(new Error('it stopped answering')));
    sent.on('error', (error) => {
      // The server may close an idle connection just as we use it again.
      const isStale = sent.reusedSocket && !response && method === 'GET' && codeOf(error) === 'ECONNRESET';
      if (isStale) resolve(sendRequest(connection, path, request));
      else reject(error);
    });
    if (body instanceof Readable) body.on('error', (error) => sent.destroy(error)).pipe(sent);
    else sent.end(json);
  });
}
