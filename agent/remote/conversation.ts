// What the Go program and the agent say to each other: one JSON object a line, on one connection per request.
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import * as z from 'zod/mini';
import { messageOf } from '../../shared/errors.ts';

const PROTOCOL_VERSION = 1;
const LINE_LIMIT_MB = 24; // a file of 16 MB in base64
const FIRST_LINE_WITHIN_MS = 30_000;
const NEWLINE = 10;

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
  /** Asks the client for something more. */
  ask: (question: object) => Promise<unknown>;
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

async function converse(socket: net.Socket, answer: Answerer): Promise<void> {
  const gone = new AbortController();
  socket.on('error', () => undefined).once('close', () => gone.abort(new Error('the caller has gone')));
  socket.setTimeout(FIRST_LINE_WITHIN_MS, () => socket.destroy());
  const lines = linesOf(socket);
  const receive = async (): Promise<unknown> => {
    const line = await lines.next();
    if (line.done) throw new Error('the caller has gone');
    return JSON.parse(line.value);
  };
  // Answers come in the order of the questions, as do the generator's lines.
  const ask = (question: object): Promise<unknown> => {
    socket.write(`${JSON.stringify(question)}\n`);
    return receive();
  };

  let result: CommandResult;
  try {
    const request = await receive();
    socket.setTimeout(0);
    if (!z.object({ version: z.literal(PROTOCOL_VERSION) }).safeParse(request).success) {
      throw new Error(`this operator speaks only version ${PROTOCOL_VERSION} of the protocol`);
    }
    result = await answer(request, { ask, signal: gone.signal });
  } catch (error) {
    result = { code: 1, stdout: '', stderr: `ERROR ${messageOf(error)}\n` };
  }
  socket.end(`${JSON.stringify({ result })}\n`, () => socket.destroy());
}

async function* linesOf(socket: net.Socket): AsyncGenerator<string, void> {
  let pieces: Buffer[] = [];
  let length = 0;
  for await (let chunk of socket.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]).toString();
      [pieces, length, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > LINE_LIMIT_MB << 20) throw new Error(`the request is larger than ${LINE_LIMIT_MB} MB`);
  }
}

export function parseRequest<Request>(schema: z.ZodMiniType<Request>, request: unknown): Request {
  const { data, error } = schema.safeParse(request);
  if (error) throw new Error(`the request has no valid "${error.issues[0]?.path.join('.')}"`);
  return data;
}
