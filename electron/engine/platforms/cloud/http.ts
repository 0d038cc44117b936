// Slipway's own calls to a cloud account. They follow no redirect, so a credential goes to one place only.
import * as http from '../../../../shared/node/http/http.ts';
import type { ServerCertificate, Trust } from '../../../../shared/node/http/trust.ts';

export type HttpRequest = Trust & Pick<http.HttpRequest, 'method' | 'headers' | 'body' | 'signal'>;

const unreachable = {
  code: 'cloud-unreachable',
  remedy: 'Check the address, your network or VPN, and HTTPS_PROXY and NO_PROXY, then try again.',
} as const;

/** Resolves whatever the status, except a 429 that lasts. */
export function httpRequest(address: string | URL, request: HttpRequest): Promise<http.HttpResponse> {
  return http.requestText(new URL(address), { ...request, unreachable });
}

export function serverCertificate(url: URL, request: Pick<HttpRequest, 'ca' | 'signal'>): Promise<ServerCertificate> {
  return http.certificateAt(url, { ...request, unreachable });
}
