import { connect, type Server, type Socket } from 'node:net';
import { LOOPBACK } from '../../../shared/node/process/ports.ts';

export interface Relay {
  /** Until this is called, clients wait, rather than meet an API server that cannot serve them. */
  open: () => void;
  close: () => void;
}

/** Joins each connection on the host's socket to the API server's port. TLS passes through untouched. */
export function relayTo(listener: Server, port: number): Relay {
  const opened = Promise.withResolvers<void>();
  const clients = new Set<Socket>();
  listener.on('connection', (client) => {
    clients.add(client);
    client
      .setNoDelay()
      .on('error', () => client.destroy())
      .on('close', () => clients.delete(client));
    void opened.promise.then(() => client.destroyed || join(client, port));
  });
  return {
    open: opened.resolve,
    close(): void {
      listener.close();
      for (const client of clients) client.destroy();
    },
  };
}

function join(client: Socket, port: number): void {
  const server = connect({ host: LOOPBACK, port, noDelay: true });
  server.on('error', () => client.destroy());
  client.on('close', () => server.destroy());
  client.pipe(server).pipe(client);
}
