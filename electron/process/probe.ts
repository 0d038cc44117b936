import http from 'node:http';
import https from 'node:https';

const PROBE_LIMIT_MS = 5000;

export interface TlsAccess {
  ca: string;
  cert?: string;
  key?: string;
}

/** Whether a GET answers 200. It never uses a proxy, and over TLS it trusts `tls.ca` alone. */
export function answersOk(url: string, tls?: TlsAccess): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { ...tls, agent: false, signal: AbortSignal.timeout(PROBE_LIMIT_MS) };
    (url.startsWith('https:') ? https : http)
      .get(url, options, (response) => {
        response.on('error', () => resolve(false)).resume();
        resolve(response.statusCode === 200);
      })
      .on('error', () => resolve(false));
  });
}
