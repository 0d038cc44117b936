import { once } from 'node:events';
import { createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Port 0 takes any free one. */
export async function listenOnLoopback(port: number): Promise<Server> {
  const server = createServer().listen(port, LOOPBACK);
  await once(server, 'listening');
  return server;
}

export function portOf(server: Server): number {
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The server is not listening on a port.');
  return address.port;
}

/** Free now, but anyone may take it before our child binds it: see `saysPortIsTaken`. */
export async function freePort(): Promise<number> {
  const server = await listenOnLoopback(0);
  const port = portOf(server);
  server.close();
  return port;
}

export function saysPortIsTaken(output: readonly string[]): boolean {
  return output.some((line) => /address already in use|EADDRINUSE/i.test(line));
}
