import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Agent, type RequestOptions } from 'node:https';
import { isIPv6 } from 'node:net';
import { SlipwayError } from '../../common/errors.ts';
import { Kube } from './client.ts';

export const SERVICE_ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';
const TOKEN_KEPT_MS = 60_000;

/** A client for the cluster that this pod runs in, as its service account. */
export function inClusterKube(): Kube {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  if (!host) {
    throw new SlipwayError('not-in-cluster', 'KUBERNETES_SERVICE_HOST is not set.', { remedy: 'Run this in a pod.' });
  }
  const agent = new Agent({ ca: readFileSync(`${SERVICE_ACCOUNT_DIR}/ca.crt`), keepAlive: true });
  let token = { text: '', readAt: -Infinity };
  return new Kube({
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    async requestOptions(): Promise<RequestOptions> {
      // The kubelet replaces the token before it expires.
      if (performance.now() - token.readAt > TOKEN_KEPT_MS)
        token = { text: (await readFile(`${SERVICE_ACCOUNT_DIR}/token`, 'utf8')).trim(), readAt: performance.now() };
      return { agent, headers: { authorization: `Bearer ${token.text}` } };
    },
  });
}
