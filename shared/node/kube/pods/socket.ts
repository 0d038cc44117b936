// The WebSocket through which the API server reaches into a pod.
import { text as readText } from 'node:stream/consumers';
import { type ClientOptions, WebSocket } from 'ws';
import { type Kube, statusError, unreachable } from '../client.ts';

export const PING_EVERY_MS = 30_000;

/** Masking guards proxies that can read the frames. Under TLS none can, and a mask of zeros costs no time. */
const ZERO_MASK: ClientOptions = { generateMask: (mask) => mask.fill(0) };

export interface PodSocketRequest {
  /** Of a pod's subresource, with its query. */
  path: string;
  protocols: string[];
  /** From `kube.connection.requestOptions()`, and any more. */
  options: object;
}

/** `onFailure` is called for an error response and for a broken connection. */
export function openPodSocket(kube: Kube, request: PodSocketRequest, onFailure: (error: unknown) => void): WebSocket {
  const { path, protocols, options } = request;
  const url = kube.server.replace(/\/$/, '') + path;
  const socket = new WebSocket(url, protocols, {
    ...options,
    perMessageDeflate: false,
    ...(url.startsWith('https:') && ZERO_MASK),
  });
  socket.on('error', (error) => onFailure(unreachable(kube.server, error)));
  socket.on('unexpected-response', (_, response) => {
    const status = response.statusCode ?? 0;
    if (status === 401) kube.connection.forgetCredentials?.();
    readText(response).then((body) => onFailure(statusError(kube.server, status, body)), onFailure);
  });
  return socket;
}
