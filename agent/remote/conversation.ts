// What the Go program and the agent say to each other: one JSON object a line, on one connection per request.
// The client sends a request. The agent may ask it to `read`, which it answers in order, and have it `write` bytes.
// The agent's last line is the `result`.
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import * as z from 'zod/mini';
import { PROTOCOL_VERSION } from '../../shared/node/juju/conversation.ts';
import { wholeLines } from '../../shared/node/process/lines.ts';
import type { Stdio } from '../../shared/node/process/stdio.ts';
import { messageOf } from '../../shared/common/errors.ts';
import { collectAfter } from '../common/garbage.ts';

const LINE_LIMIT_MB = 24; // a file of 16 MB in base64
const FIRST_LINE_WITHIN_MS = 30_000;
/** How many chunks of input are asked for at once, so that a distant caller is not waited for at each. */
const CHUNKS_AHEAD = 16;

const Contents = z.object({ base64: z.string(), error: z.string() });

/** PEM. `cert` may be a chain. */
export interface TlsIdentity {
  cert: string;
  key: string;
}

/** A `socket` that starts with @ is abstract. Port 0 is any free one; without `host`, every interface. */
export type Address = { socket: string } | { tlsPort: number; identity: TlsIdentity; host?: string };

export interface CommandResult {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Conversation {
  /** Asks the client for all of its input, for a file, or for the next chunk of its input, which is empty at the end. */
  read: (what: { stdin: true } | { path: string } | { more: true }) => Promise<Buffer>;
  /** Waits while the client reads more slowly than this writes. */
  tell: (message: object) => Promise<void>;
  /** The client's input and output, streamed. */
  stdio: Stdio;
  /** Aborts when the client has gone. */
  signal: AbortSignal;
}

type Answerer = (request: unknown, conversation: Conversation) => Promise<CommandResult>;

/** Resolves once it listens, to the TCP port if there is one. It listens until `signal` aborts. */
export async function listen(address: Address, answer: Answerer, signal: AbortSignal): Promise<number> {
  signal.throwIfAborted();
  const sockets = new Set<net.Socket>();
  const accept = (socket: net.Socket): void => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    void converse(socket, answer);
  };
  const server =
    'socket' in address
      ? net.createServer(accept).listen({ path: address.socket.replace(/^@/, '\0'), signal })
      : tls
          .createServer({ ...address.identity, noDelay: true, handshakeTimeout: FIRST_LINE_WITHIN_MS }, accept)
          .listen({ port: address.tlsPort, host: address.host, signal });
  signal.addEventListener('abort', () => sockets.forEach((socket) => socket.destroy()), { once: true });
  await once(server, 'listening', { signal });
  const bound = server.address();
  return typeof bound === 'object' && bound ? bound.port : 0;
}

const hasGone = (): Error => new Error('the caller has gone');

async function converse(socket: net.Socket, answer: Answerer): Promise<void> {
  const gone = new AbortController();
  socket.on('error', () => undefined).once('close', () => gone.abort(hasGone()));
  socket.setTimeout(FIRST_LINE_WITHIN_MS, () => socket.destroy());
  const lines = wholeLines(socket.iterator({ destroyOnReturn: false }), LINE_LIMIT_MB);
  const receive = async (): Promise<unknown> => {
    const line = await lines.next();
    if (line.done) throw hasGone();
    return JSON.parse(line.value);
  };
  let hasStreamed = false;
  const send = (message: object): boolean => socket.writable && socket.write(`${JSON.stringify(message)}\n`);
  // Answers come in the order of the questions, as do the generator's lines.
  const read: Conversation['read'] = async (what) => {
    send({ read: what });
    hasStreamed ||= 'more' in what;
    const { base64, error } = parseRequest(Contents, await receive());
    if (error) throw new Error(error);
    return Buffer.from(base64, 'base64');
  };
  const tell: Conversation['tell'] = async (message) => {
    hasStreamed = true;
    if (!send(message)) await once(socket, 'drain', { signal: gone.signal }).catch(() => Promise.reject(hasGone()));
  };
  const stdio: Stdio = {
    input: chunksOf(read),
    write(stream, bytes) {
      collectAfter(bytes);
      return tell({ write: { stream, base64: bytes.toString('base64') } });
    },
  };

  let result: CommandResult;
  try {
    const request = await receive();
    socket.setTimeout(0);
    if (!z.object({ version: z.literal(PROTOCOL_VERSION) }).safeParse(request).success) {
      throw new Error(`this operator speaks only version ${PROTOCOL_VERSION} of the protocol`);
    }
    result = await answer(request, { read, tell, stdio, signal: gone.signal });
  } catch (error) {
    result = { code: 1, stdout: '', stderr: `ERROR ${messageOf(error)}\n` };
  }
  // Closing on input that is still coming would reset the connection, and lose the output that is on its way.
  socket.end(`${JSON.stringify({ result })}\n`, () => hasStreamed || socket.destroy());
}

async function* chunksOf(read: Conversation['read']): AsyncGenerator<Buffer, void> {
  const asked: Promise<Buffer>[] = [];
  for (;;) {
    while (asked.length < CHUNKS_AHEAD) {
      const next = read({ more: true });
      next.catch(() => undefined); // it throws in its turn, if that comes
      asked.push(next);
    }
    const chunk = await asked.shift();
    if (!chunk?.length) return;
    collectAfter(chunk);
    yield chunk;
  }
}

/** For a command whose output has been streamed. */
export function resultOf(code: number): CommandResult {
  return { code, stdout: '', stderr: '' };
}

export function parseRequest<Request>(schema: z.ZodMiniType<Request>, request: unknown): Request {
  const { data, error } = schema.safeParse(request);
  if (error) throw new Error(`the request has no valid "${error.issues[0]?.path.join('.')}"`);
  return data;
}
