// oxlint-disable-next-line import/no-unassigned-import -- @peculiar/x509 needs this polyfill loaded first
import 'reflect-metadata';
import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  KeyObject,
  randomBytes,
  type webcrypto,
} from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

/** Both in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface Subject {
  name: string;
  group?: string;
  /** The names and addresses that it serves on. With none, it is a client certificate. */
  hosts?: readonly string[];
  /** For a server that also calls others with the same certificate. */
  alsoClient?: boolean;
  /** How long it lasts. By default, as long as its CA. */
  days?: number;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
/** Cluster API's own CAs have RSA keys. */
const RSA = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' };
const DAY_MS = 86_400_000;
const LIFETIME_MS = 3650 * DAY_MS;

function basics(): { serialNumber: string; notBefore: Date; signingAlgorithm: typeof ALGORITHM } {
  // Backdated, so that a clock that is set back a little does not lock anyone out.
  const notBefore = new Date(Date.now() - DAY_MS);
  return { serialNumber: `01${randomBytes(15).toString('hex')}`, notBefore, signingAlgorithm: ALGORITHM };
}

function pemOf(key: KeyObject): string {
  return key.export({ type: 'pkcs8', format: 'pem' }).toString();
}

function keysIn(pem: string): { privateKey: webcrypto.CryptoKey; publicKey: webcrypto.CryptoKey } {
  return {
    privateKey: createPrivateKey(pem).toCryptoKey(ALGORITHM, true, ['sign']),
    publicKey: createPublicKey(pem).toCryptoKey(ALGORITHM, true, ['verify']),
  };
}

/** It ends within a year, or has not begun: it was made while the clock was wrong. */
export function needsRenewal({ cert }: KeyPair): boolean {
  const { notBefore, notAfter } = new x509.X509Certificate(cert);
  return Date.now() < notBefore.getTime() || Date.now() + 365 * DAY_MS > notAfter.getTime();
}

/** With the name and `key` of an earlier one it is a renewal, and each accepts what the other has issued. */
export async function createCa(name: string, key?: string): Promise<KeyPair> {
  const keys = key ? keysIn(key) : await crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const cert = await x509.X509CertificateGenerator.createSelfSigned({
    ...basics(),
    name: [{ CN: [name] }],
    notAfter: new Date(Date.now() + LIFETIME_MS),
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.digitalSignature, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return { cert: `${cert.toString('pem')}\n`, key: pemOf(KeyObject.from(keys.privateKey)) };
}

interface Issuer {
  fields: { issuer: x509.Name; notAfter: Date; signingAlgorithm: typeof RSA; signingKey: webcrypto.CryptoKey };
  keyId: x509.Extension[];
}

/** Reading a CA's certificate costs as much as issuing one. */
const issuers = new WeakMap<KeyPair, Issuer>();

function issuerOf(ca: KeyPair): Issuer {
  const known = issuers.get(ca);
  if (known) return known;
  const cert = new x509.X509Certificate(ca.cert);
  const signer = createPrivateKey(ca.key);
  const signingAlgorithm = signer.asymmetricKeyType === 'rsa' ? RSA : ALGORITHM;
  const signingKey = signer.toCryptoKey(signingAlgorithm, false, ['sign']);
  const keyId = cert.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
  const issuer = {
    fields: { issuer: cert.subjectName, notAfter: cert.notAfter, signingAlgorithm, signingKey },
    keyId: keyId ? [new x509.AuthorityKeyIdentifierExtension(keyId)] : [],
  };
  issuers.set(ca, issuer);
  return issuer;
}

export async function issue(ca: KeyPair, { name, group, hosts = [], alsoClient, days }: Subject): Promise<KeyPair> {
  const { fields, keyId } = issuerOf(ca);
  const keys = await crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const { serverAuth, clientAuth } = x509.ExtendedKeyUsage;
  const serves = hosts.length > 0;
  const alternatives = hosts.map((value) => ({ type: isIP(value) ? ('ip' as const) : ('dns' as const), value }));
  const cert = await x509.X509CertificateGenerator.create({
    ...basics(),
    // As objects, so that no character of a name is read as name syntax.
    subject: new x509.Name([...(group ? [{ O: [{ utf8String: group }] }] : []), { CN: [{ utf8String: name }] }]),
    ...fields,
    ...(days !== undefined && { notAfter: new Date(Date.now() + days * DAY_MS) }),
    publicKey: keys.publicKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([
        ...(serves ? [serverAuth] : []),
        ...(alsoClient || !serves ? [clientAuth] : []),
      ]),
      ...keyId,
      ...(serves ? [new x509.SubjectAlternativeNameExtension(alternatives)] : []),
    ],
  });
  return { cert: `${cert.toString('pem')}\n`, key: pemOf(KeyObject.from(keys.privateKey)) };
}

/** Signs service account tokens. SEC 1 is the one form from which the API server also derives the public key. */
export function createSigningKey(): string {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: ALGORITHM.namedCurve });
  return privateKey.export({ type: 'sec1', format: 'pem' }).toString();
}

export function createEncryptionKey(): string {
  return randomBytes(32).toString('base64');
}
