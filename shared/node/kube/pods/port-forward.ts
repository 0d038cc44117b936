// Carries one TCP connection to a port of a pod, over the API server's WebSocket.
import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import { SlipwayError } from '../../../common/errors.ts';
import { unlessAborted } from '../../async/wait.ts';
import type { Kube } from '../client.ts';
import { openPodSocket, PING_EVERY_MS } from './socket.ts';

const CHANNEL = { data: 0, error: 1 };
/** Each channel starts by naming its port. */
const PREAMBLE_BYTES = 2;
/** The protocol cannot pass on a half-close, so after one the connection ends once the pod has been silent this long. */
const LINGER_MS = 10_000;

export interface PodPort {
  namespace: string;
  pod: string;
  port: number;
}

/** Resolves when either end has closed. It needs `get` and `create` on pods/portforward. */
export async function forwardConnection(
  kube: Kube,
  { namespace, pod, port }: PodPort,
  client: Duplex,
  { onAnswer, signal }: { onAnswer: () => void; signal: AbortSignal },
): Promise<void> {
  const options = {
    ...(await unlessAborted(kube.connection.requestOptions(), signal)),
    handshakeTimeout: PING_EVERY_MS,
  };
  if (client.destroyed) return;
  const outcome = Promise.withResolvers<void>();
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(pod)}/portforward?ports=${port}`;
  const tunnel = openPodSocket(kube, { path, protocols: ['v4.channel.k8s.io'], options }, outcome.reject);
  const preambles = [PREAMBLE_BYTES, PREAMBLE_BYTES];
  let answered = false;
  let errorText = '';
  let linger: NodeJS.Timeout | undefined;

  tunnel.on('open', () => {
    client.on('data', (chunk: Buffer) => {
      client.pause();
      tunnel.send(Buffer.concat([Buffer.of(CHANNEL.data), chunk]), () => client.resume());
    });
  });
  tunnel.on('message', (message: Buffer) => {
    const [channel = CHANNEL.error] = message;
    const unread = preambles[channel] ?? 0;
    const contents = message.subarray(1 + unread);
    preambles[channel] = Math.max(0, unread - (message.length - 1));
    if (channel === CHANNEL.error) errorText += contents.toString();
    if (channel !== CHANNEL.data || contents.length === 0) return;
    if (!answered) onAnswer();
    answered = true;
    linger?.refresh();
    if (!client.write(contents)) tunnel.pause();
  });
  tunnel.on('close', () =>
    errorText && !answered ? outcome.reject(refused(pod, port, errorText)) : outcome.resolve(),
  );
  client.on('drain', () => tunnel.resume());
  client.on('close', () => outcome.resolve());
  const startLinger = (): void => {
    linger = setTimeout(() => (tunnel.isPaused ? linger?.refresh() : outcome.resolve()), LINGER_MS).unref();
  };
  if (client.readableEnded) startLinger();
  else client.on('end', startLinger);
  // Load balancers drop a connection that stays silent.
  const keepAlive = setInterval(() => tunnel.readyState === WebSocket.OPEN && tunnel.ping(), PING_EVERY_MS);

  try {
    await unlessAborted(outcome.promise, signal);
  } finally {
    clearInterval(keepAlive);
    clearTimeout(linger);
    client.removeAllListeners('data').off('end', startLinger);
    tunnel.removeAllListeners('message').removeAllListeners('close').terminate();
  }
}

function refused(pod: string, port: number, errorText: string): SlipwayError {
  const message = errorText.includes('connection refused')
    ? `Nothing in the pod ${pod} listens on port ${port} of its loopback address.`
    : `The pod ${pod} cannot be reached on port ${port}: ${errorText.slice(0, 300)}`;
  return new SlipwayError('forward-failed', message, { remedy: 'Check the port, and that the workload is running.' });
}
