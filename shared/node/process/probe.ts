import http from 'node:http';
import https from 'node:https';
import { createSecureContext, type SecureContext } from 'node:tls';

const PROBE_LIMIT_MS = 5000;

export interface TlsAccess {
  ca: string;
  cert?: string;
  key?: string;
}

/** Parsing the keys costs more than the rest of a probe. */
const contexts = new WeakMap<TlsAccess, SecureContext>();

function contextOf(tls: TlsAccess): SecureContext {
  const context = contexts.get(tls) ?? createSecureContext(tls);
  contexts.set(tls, context);
  return context;
}

/** Whether a GET answers 200. It never uses a proxy, and over TLS it trusts `tls.ca` alone. */
export function answersOk(url: string, tls?: TlsAccess, limitMs = PROBE_LIMIT_MS): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { secureContext: tls && contextOf(tls), agent: false, signal: AbortSignal.timeout(limitMs) };
    (url.startsWith('https:') ? https : http)
      .get(url, options, (response) => {
        response.on('error', () => resolve(false)).resume();
        resolve(response.statusCode === 200);
      })
      .on('error', () => resolve(false));
  });
}
