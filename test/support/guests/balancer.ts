// Stands in for what holds the API server's address: a network load balancer, or kube-vip.
import net from 'node:net';
import https from 'node:https';

export const API_PORT = 6443;

function isReady(host: string) {
  const options = { host, port: API_PORT, path: '/readyz', rejectUnauthorized: false, agent: false };
  return new Promise<boolean>((resolve) =>
    https
      .get({ ...options, signal: AbortSignal.timeout(5000) }, (reply) => resolve(reply.resume().statusCode === 200))
      .on('error', () => resolve(false)),
  );
}

export function createBalancer() {
  const clients = new Map<net.Socket, string>();
  let serving: string[] = [];
  const server = net.createServer({ noDelay: true }, (client) => {
    const [host] = serving;
    if (!host) return void client.destroy();
    const target = net.connect({ host, port: API_PORT, noDelay: true });
    clients.set(client, host);
    for (const socket of [client, target])
      socket.on('error', () => {}).on('close', () => (clients.delete(client), client.destroy(), target.destroy()));
    client.pipe(target).pipe(client);
  });
  return {
    server,
    /** Connections to any other target are closed. While none is ready, all count, as on AWS. */
    async leadTo(targets: string[]) {
      const ready = targets.length > 1 ? await Promise.all(targets.map(isReady)) : [];
      serving = ready.includes(true) ? targets.filter((_, index) => ready[index]) : targets;
      for (const [client, host] of clients) if (!serving.includes(host)) client.destroy();
    },
    [Symbol.dispose]() {
      server.close();
      for (const client of clients.keys()) client.destroy();
    },
  };
}
