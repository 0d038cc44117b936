// Which servers' certificates are trusted.
import type { X509Certificate } from 'node:crypto';
import tls, { type SecureContext } from 'node:tls';
import { SlipwayError } from '../../common/errors.ts';
import { readUserText } from '../storage/user-files.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;

export interface Trust {
  /** CA certificates to trust besides this machine's, in PEM. */
  ca?: string;
  /** The one certificate to accept, whoever issued it: its SHA-1 or SHA-256 in hex, with or without colons. */
  thumbprint?: string;
  /** Accepts any certificate. Only for when the user's own settings say so. */
  insecure?: boolean;
}

export interface ServerCertificate {
  certificate: X509Certificate;
  /** Why neither this machine's CAs nor `ca` verify the certificate. Absent when one does. */
  verifyError?: string;
}

export function hasThumbprint({ fingerprint, fingerprint256 }: X509Certificate, thumbprint: string): boolean {
  const wanted = thumbprint.replaceAll(':', '').toUpperCase();
  return [fingerprint, fingerprint256].some((one) => one.replaceAll(':', '') === wanted);
}

/** Cached, since parsing some 300 certificates takes longer than a request does. */
let latest: { added: string; context: SecureContext } | undefined;

/** The CAs that the controllers trust too, so that a request that works here works there. */
export async function trustStore(more = ''): Promise<SecureContext> {
  // The old Node from which set-up downloads ours cannot list its CAs, so nothing can be added to them.
  if (!tls.getCACertificates) return tls.createSecureContext();
  const file = process.env.SSL_CERT_FILE;
  const named = file ? await readUserText(file, 'SSL_CERT_FILE', MAX_FILE_BYTES) : '';
  if (latest?.added !== named + more) {
    const all = new Set([...tls.getCACertificates('default'), ...tls.getCACertificates('system'), named, more]);
    latest = { added: named + more, context: tls.createSecureContext({ ca: [...all].filter(Boolean) }) };
  }
  return latest.context;
}

export function requireTrust(url: URL, { certificate, verifyError }: ServerCertificate, trust: Trust): void {
  const { thumbprint, insecure } = trust;
  if (thumbprint ? hasThumbprint(certificate, thumbprint) : insecure || !verifyError) return;
  const why = thumbprint ? `its thumbprint is ${certificate.fingerprint256}, not the approved one` : verifyError;
  throw new SlipwayError(
    'certificate-untrusted',
    `The certificate of ${url.host} is not trusted (${why}), so nothing was sent to it.`,
    {
      remedy: thumbprint
        ? 'Ask its administrator whether the certificate has changed, and only then approve the new one.'
        : 'Check the address, and give the certificate of the CA that issued it, such as in the extra-ca setting or NODE_EXTRA_CA_CERTS.',
    },
  );
}
