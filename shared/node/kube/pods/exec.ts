import { Readable, type Writable } from 'node:stream';
import { WebSocket } from 'ws';
import { SlipwayError } from '../../../common/errors.ts';
import { unlessAborted } from '../../async/wait.ts';
import type { Kube } from '../client.ts';
import { openPodSocket, PING_EVERY_MS } from './socket.ts';

const CHANNEL = { stdin: 0, stdout: 1, stderr: 2, status: 3, close: 255 };
/** Only version 5, from Kubernetes 1.30, can say that the input has ended. */
const PROTOCOLS = ['v5.channel.k8s.io', 'v4.channel.k8s.io'];

export interface Container {
  namespace: string;
  pod: string;
  container: string;
}

export interface ExecRequest extends Container {
  /** The API server may log it, so secrets go in `stdin`. */
  command: readonly string[];
  /** The command must read it all. containerd holds back the exit status while more than a pipe's worth is unread. */
  stdin?: AsyncIterable<Uint8Array | string> | Uint8Array | string;
  /** The command waits while this is full. Once it is destroyed, the output is dropped. */
  stdout?: Writable;
  onStdout?: (chunk: Buffer) => void;
  onStderr?: (chunk: Buffer) => void;
}

interface Status {
  status?: string;
  message?: string;
  details?: { causes?: { reason?: string; message?: string }[] };
}

/**
 * Resolves to the command's exit code. It needs `get` and `create` on pods/exec.
 * Aborting drops the connection and so ends the command's input, but sends it no signal.
 */
export async function execInPod(kube: Kube, request: ExecRequest, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const options = await unlessAborted(kube.connection.requestOptions(), signal);
  const outcome = Promise.withResolvers<number>();
  const { namespace, pod, stdout } = request;
  const socket = openPodSocket(
    kube,
    { namespace, pod, endpoint: endpointOf(request), protocols: PROTOCOLS, options },
    outcome.reject,
  );
  let status = '';
  let heard = true;

  socket.on('open', () => {
    if (request.stdin !== undefined) sendInput(socket, request.stdin).catch(outcome.reject);
  });
  socket.on('message', (message: Buffer) => {
    heard = true;
    const contents = message.subarray(1);
    if (contents.length === 0) return;
    if (message[0] === CHANNEL.stdout) request.onStdout?.(contents);
    if (message[0] === CHANNEL.stdout && stdout && !stdout.destroyed && !stdout.write(contents)) socket.pause();
    if (message[0] === CHANNEL.stderr) request.onStderr?.(contents);
    if (message[0] === CHANNEL.status) status += contents.toString();
  });
  for (const event of ['drain', 'close']) stdout?.on(event, () => socket.resume());
  socket.on('close', () => outcome.resolve(Promise.try(exitCodeOf, status, request)));
  socket.on('pong', () => (heard = true));
  const keepAlive = setInterval(() => {
    if (!heard) return socket.terminate();
    heard = socket.isPaused; // no answer can be heard meanwhile
    if (socket.readyState === WebSocket.OPEN) socket.ping();
  }, PING_EVERY_MS);

  try {
    return await unlessAborted(outcome.promise, signal);
  } finally {
    clearInterval(keepAlive);
    socket.removeAllListeners('message').removeAllListeners('close').terminate();
  }
}

function endpointOf({ container, command, stdin }: ExecRequest): string {
  const query = new URLSearchParams({ container, stdin: String(stdin !== undefined), stdout: 'true', stderr: 'true' });
  for (const word of command) query.append('command', word);
  return `exec?${query.toString()}`;
}

async function sendInput(socket: WebSocket, input: NonNullable<ExecRequest['stdin']>): Promise<void> {
  if (socket.protocol !== PROTOCOLS[0]) {
    throw new SlipwayError('cluster-too-old', 'This cluster cannot end the input of a command in a pod.', {
      remedy: 'Use a cluster with Kubernetes 1.30 or later.',
    });
  }
  // A command may exit without reading its input, and then its status says more than the broken pipe.
  const send = (bytes: Buffer): Promise<boolean> =>
    new Promise((resolve) => socket.send(bytes, (error) => resolve(!error)));
  const chunks = typeof input === 'string' || input instanceof Uint8Array ? Readable.from([input]) : input;
  for await (const chunk of chunks as AsyncIterable<Uint8Array | string>) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    if (!(await send(Buffer.concat([Buffer.of(CHANNEL.stdin), bytes])))) return;
  }
  await send(Buffer.of(CHANNEL.close, CHANNEL.stdin));
}

function exitCodeOf(text: string, { pod, container }: Container): number {
  const status = parseStatus(text);
  if (status?.status === 'Success') return 0;
  const code = Number(status?.details?.causes?.find(({ reason }) => reason === 'ExitCode')?.message);
  if (Number.isInteger(code)) return code;
  const why = status?.message ?? 'the connection closed before it gave an exit status';
  throw new SlipwayError('exec-failed', `A command in ${container} of pod ${pod} failed: ${why}`, {
    remedy: 'Check that the pod is running, then try again.',
  });
}

function parseStatus(text: string): Status | undefined {
  try {
    return JSON.parse(text) as Status;
  } catch {
    return undefined;
  }
}
