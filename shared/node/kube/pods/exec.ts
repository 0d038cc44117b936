// client-node's Exec speaks the protocol. The socket under it is ours, and adds back-pressure, pings and abort.
import { Readable, Writable } from 'node:stream';
import type { KubeConfig, V1Status } from '@kubernetes/client-node';
import { Exec } from '@kubernetes/client-node/dist/exec.js';
import type { WebSocketInterface } from '@kubernetes/client-node/dist/web-socket-handler.js';
import { WebSocket } from 'ws';
import { messageOf, SlipwayError } from '../../../common/errors.ts';
import { unlessAborted } from '../../async/wait.ts';
import type { Kube } from '../client.ts';
import { openPodSocket, PING_EVERY_MS } from './socket.ts';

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

/**
 * Resolves to the command's exit code. It needs `get` and `create` on pods/exec.
 * Aborting drops the connection and so ends the command's input, but sends it no signal.
 */
export async function execInPod(kube: Kube, request: ExecRequest, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const options = await unlessAborted(kube.connection.requestOptions(), signal);
  const { namespace, pod, container, command, stdin, stdout, onStdout, onStderr } = request;
  const outcome = Promise.withResolvers<number>();
  const fail = (why: string): void => outcome.reject(execFailed(request, why));
  const input = stdin === undefined ? null : byteStream(stdin).on('error', outcome.reject);
  using cleanup = new DisposableStack();
  cleanup.defer(() => input?.destroy());
  let socket: WebSocket;

  const connect: WebSocketInterface['connect'] = async (path, _onText, onFrame) => {
    socket = openPodSocket(kube, { path, protocols: PROTOCOLS, options }, outcome.reject);
    cleanup.defer(() => socket.removeAllListeners('message').terminate());
    cleanup.adopt(keepAlive(socket), clearInterval);
    socket.on('close', () => fail('the connection closed before it gave an exit status'));
    socket.on('message', (frame: Buffer) => {
      try {
        onFrame?.(frame.readUint8(0), frame.subarray(1));
      } catch (error) {
        fail(messageOf(error));
      }
    });
    await new Promise((resolve) => socket.once('open', resolve));
    return input ? withBackPressure(socket, input) : socket;
  };
  // Exec ends the streams that it is given, and writes to them whether or not they are full.
  const output = sink((chunk) => {
    onStdout?.(chunk);
    if (stdout && !stdout.destroyed && !stdout.write(chunk)) socket.pause();
  });
  for (const event of ['drain', 'close']) stdout?.on(event, () => socket.resume());
  const onStatus = ({ status, details, message }: V1Status): void => {
    const code =
      status === 'Success' ? 0 : Number(details?.causes?.find(({ reason }) => reason === 'ExitCode')?.message);
    if (Number.isInteger(code)) outcome.resolve(code);
    else fail(message ?? 'it gave no exit status');
  };

  // Exec reads the KubeConfig only to make a socket of its own.
  new Exec({} as KubeConfig, { connect })
    .exec(
      encodeURIComponent(namespace),
      encodeURIComponent(pod),
      container,
      [...command],
      output,
      sink(onStderr),
      input,
      false,
      onStatus,
    )
    .catch(outcome.reject);
  return await unlessAborted(outcome.promise, signal);
}

function byteStream(input: NonNullable<ExecRequest['stdin']>): Readable {
  return Readable.from(typeof input === 'string' || input instanceof Uint8Array ? [input] : input, {
    objectMode: false,
  });
}

function sink(onChunk?: (chunk: Buffer) => void): Writable {
  return new Writable({
    write(chunk: Buffer, _encoding, done): void {
      onChunk?.(chunk);
      done();
    },
  });
}

/** The part of the socket that Exec sends input through. `input` is paused until each frame has been written. */
function withBackPressure(socket: WebSocket, input: Readable): WebSocket {
  if (socket.protocol !== PROTOCOLS[0]) {
    throw new SlipwayError('cluster-too-old', 'This cluster cannot end the input of a command in a pod.', {
      remedy: 'Use a cluster with Kubernetes 1.30 or later.',
    });
  }
  const send = (frame: Buffer): void => {
    input.pause();
    // A command may exit without reading its input, and then its status says more than the broken pipe.
    socket.send(frame, (error) => !error && input.resume());
  };
  return { protocol: socket.protocol, send } as WebSocket;
}

/** Drops a connection that has been silent from one ping to the next. */
function keepAlive(socket: WebSocket): NodeJS.Timeout {
  let heard = true;
  for (const event of ['message', 'pong']) socket.on(event, () => (heard = true));
  return setInterval(() => {
    if (!heard) return socket.terminate();
    heard = socket.isPaused; // a paused socket cannot hear the pong
    if (socket.readyState === WebSocket.OPEN) socket.ping();
  }, PING_EVERY_MS);
}

function execFailed({ pod, container }: Container, why: string): SlipwayError {
  return new SlipwayError('exec-failed', `A command in ${container} of pod ${pod} failed: ${why}`, {
    remedy: 'Check that the pod is running, then try again.',
  });
}
