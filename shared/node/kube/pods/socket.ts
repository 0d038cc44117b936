// The WebSocket through which the API server reaches into a pod.
import { text as readText } from 'node:stream/consumers';
import { type ClientOptions, WebSocket } from 'ws';
import { type Kube, refusal, unreachable } from '../client.ts';

export const PING_EVERY_MS = 30_000;

/** Masking guards proxies that can read the frames. Under TLS none can, and a mask of zeros costs no time. */
const PLAIN_FRAMES: ClientOptions = { perMessageDeflate: false, generateMask: (mask) => mask.fill(0) };

export interface PodSocketRequest {
  namespace: string;
  pod: string;
  /** The subresource and its query, such as `portforward?ports=80`. */
  endpoint: string;
  protocols: string[];
  /** From `kube.connection.requestOptions()`, and any more. */
  options: object;
}

/** `onFailure` hears of a refusal and of a broken connection. */
export function openPodSocket(kube: Kube, request: PodSocketRequest, onFailure: (error: unknown) => void): WebSocket {
  const { namespace, pod, endpoint, protocols, options } = request;
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(pod)}/${endpoint}`;
  const socket = new WebSocket(kube.server.replace(/\/$/, '') + path, protocols, { ...options, ...PLAIN_FRAMES });
  socket.on('error', (error) => onFailure(unreachable(kube.server, error)));
  socket.on('unexpected-response', (_, response) => {
    const status = response.statusCode ?? 0;
    if (status === 401) kube.connection.forgetCredentials?.();
    readText(response).then((body) => onFailure(refusal(kube.server, status, body)), onFailure);
  });
  return socket;
}
