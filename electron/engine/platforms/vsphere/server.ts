import { isIPv6 } from 'node:net';
import type { Answers } from '../../../../shared/common/answers.ts';
import { InputError } from '../../../../shared/common/errors.ts';
import { isHost } from '../cloud/answer-rules.ts';

export const SERVER_WANTED = 'Give vCenter’s host name or address, with :port if it is not 443, and nothing else.';

export function bareHost(url: URL): string {
  return url.hostname.replaceAll(/[[\]]/g, '');
}

/** From a host, with or without a port, or from the address in a browser. Never one that holds a password. */
export function parseServer(text: string): URL | undefined {
  const address = isIPv6(text) ? `[${text}]` : text;
  const url = URL.parse(address.includes('://') ? address : `https://${address}`);
  if (url?.protocol !== 'https:' || text.includes('@') || !isHost(bareHost(url))) return undefined;
  return /^\/((sdk|ui)\/?)?$/.test(url.pathname + url.search + url.hash) ? new URL('/sdk', url) : undefined;
}

export function serverOf({ variables }: Answers): URL {
  const url = parseServer(variables.VSPHERE_SERVER ?? '');
  if (url) return url;
  throw new InputError('invalid-answers', 'VSPHERE_SERVER is not the address of a vCenter.', { remedy: SERVER_WANTED });
}

/** In the one spelling that the provider compares with: capitals, and colons. */
export function parseThumbprint(text: string): string | undefined {
  const digits = text.replaceAll(/[: ]/g, '').toUpperCase();
  return /^([\dA-F]{40}|[\dA-F]{64})$/.test(digits) ? digits.replaceAll(/(..)(?!$)/g, '$1:') : undefined;
}

/** The provider takes a missing thumbprint to mean "accept any certificate", so there is never none. */
export function thumbprintOf({ variables }: Answers): string {
  const thumbprint = parseThumbprint(variables.VSPHERE_TLS_THUMBPRINT ?? '');
  if (thumbprint) return thumbprint;
  throw new InputError('thumbprint-needed', 'The certificate of this vCenter has not been approved.', {
    remedy: 'Test the connection to see its thumbprint, and approve it or set VSPHERE_TLS_THUMBPRINT.',
  });
}
