import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:tls';
import { LOOPBACK, portOf } from '../../../shared/node/process/ports.ts';
import { createCa, issue } from '../../../electron/engine/system/certificates.ts';

/** A test's own TLS server on loopback, such as vcsim, behind a certificate that can be replaced. */
export async function startRenewable(target: string) {
  const port = Number(new URL(`https://${target}`).port);
  const server = createServer((client) => {
    const upstream = connect({ host: LOOPBACK, port, rejectUnauthorized: false });
    client.on('error', () => {}).on('close', () => upstream.destroy());
    upstream.on('error', () => {}).on('close', () => client.destroy());
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  return {
    server: `${LOOPBACK}:${portOf(server)}`,
    /** Gives it a new certificate, and returns the thumbprint. */
    async renew() {
      const pair = await issue(await createCa('Test authority'), { name: 'renewable', hosts: [LOOPBACK] });
      server.setSecureContext(pair);
      return new X509Certificate(pair.cert).fingerprint256;
    },
    [Symbol.dispose]: () => void server.close(),
  };
}
