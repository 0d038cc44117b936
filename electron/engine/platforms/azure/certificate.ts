// The provider reads only a certificate that has no password, so Slipway opens the user's file itself.
import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import forge from 'node-forge';
import { InputError } from '../../../../shared/common/errors.ts';
import { decodeUserText, readStart, unusableFile } from '../../../../shared/node/storage/user-files.ts';

const MAX_BYTES = 64 * 1024;
const DER_SEQUENCE = 0x30;
const REMEDY = 'Choose a .pem or .pfx file that holds the certificate and its private key.';

export interface ClientCertificate {
  certificate: X509Certificate;
  key: KeyObject;
}

interface Contents {
  certificates: X509Certificate[];
  key: KeyObject | undefined;
}

export async function readCertificate(variables: Record<string, string>): Promise<ClientCertificate> {
  const { AZURE_CLIENT_CERTIFICATE_PATH: path = '', AZURE_CLIENT_CERTIFICATE_PASSWORD: password = '' } = variables;
  const bytes = await readStart(path, MAX_BYTES + 1);
  if (bytes.length > MAX_BYTES) throw unusableFile(path, `it is over ${MAX_BYTES / 1024} KiB`, REMEDY);
  const { certificates, key } = contentsOf(bytes, path, password);
  if (!key) throw unusableFile(path, 'it holds no private key', REMEDY);
  if (key.asymmetricKeyType !== 'rsa') throw unusableFile(path, 'Azure takes only RSA keys', REMEDY);
  const certificate = certificates.find((one) => one.checkPrivateKey(key));
  if (!certificate) throw unusableFile(path, 'it holds no certificate for its private key', REMEDY);
  return { certificate, key };
}

export function pemOf({ certificate, key }: ClientCertificate): string {
  return certificate.toString() + key.export({ type: 'pkcs8', format: 'pem' }).toString();
}

function contentsOf(bytes: Buffer, path: string, password: string): Contents {
  try {
    const isBinary = bytes[0] === DER_SEQUENCE;
    return isBinary ? fromPkcs12(bytes, password) : fromPem(decodeUserText(bytes, path), password);
  } catch (error) {
    if (!(error instanceof WrongPassword)) throw unusableFile(path, 'it is neither PEM nor PKCS #12', REMEDY);
    const message = password ? `The password does not open ${path}.` : `${path} is protected by a password.`;
    throw new InputError('certificate-locked', message, {
      remedy: 'Give its password as AZURE_CLIENT_CERTIFICATE_PASSWORD.',
      problems: [{ field: 'variables.AZURE_CLIENT_CERTIFICATE_PASSWORD', message }],
    });
  }
}

class WrongPassword extends Error {}

function fromPem(text: string, passphrase: string): Contents {
  const blocks = text.match(/-----BEGIN [A-Z ]+-----[^]+?-----END [A-Z ]+-----/g) ?? [];
  if (blocks.length === 0) throw new Error('It has no PEM block');
  const certificates = blocks
    .filter((block) => block.startsWith('-----BEGIN CERTIFICATE-'))
    .map((block) => new X509Certificate(block));
  const key = blocks.find((block) => block.includes('PRIVATE KEY-'));
  try {
    return { certificates, key: key === undefined ? undefined : createPrivateKey({ key, passphrase }) };
  } catch (error) {
    throw key?.includes('ENCRYPTED') ? new WrongPassword() : error;
  }
}

function derOf(value: forge.asn1.Asn1): Buffer {
  return Buffer.from(forge.asn1.toDer(value).getBytes(), 'latin1');
}

function fromPkcs12(bytes: Buffer, password: string): Contents {
  const bags = openPkcs12(bytes, password).safeContents.flatMap(({ safeBags }) => safeBags);
  const certificates = bags.flatMap(({ cert }) =>
    cert ? [new X509Certificate(derOf(forge.pki.certificateToAsn1(cert)))] : [],
  );
  const bag = bags.find(({ type }) => [forge.pki.oids.keyBag, forge.pki.oids.pkcs8ShroudedKeyBag].includes(type));
  if (!bag) return { certificates, key: undefined };
  const key = bag.key
    ? forge.pki.privateKeyToPem(bag.key)
    : ({ key: derOf(bag.asn1), format: 'der', type: 'pkcs8' } as const);
  return { certificates, key: createPrivateKey(key) };
}

function openPkcs12(bytes: Buffer, password: string): forge.pkcs12.Pkcs12Pfx {
  const file = forge.asn1.fromDer(bytes.toString('latin1'));
  const parts = file.value as forge.asn1.Asn1[];
  if (parts[0]?.type !== forge.asn1.Type.INTEGER) throw new Error('It has no version number');
  // The checksum takes the password as UTF-16, and AES as UTF-8, which forge does not tell apart.
  const attempts = [
    [file, password],
    [{ ...file, value: parts.slice(0, 2) }, forge.util.encodeUtf8(password)],
  ] as const;
  for (const [contents, text] of attempts) {
    try {
      return forge.pkcs12.pkcs12FromAsn1(contents, text);
    } catch {
      continue;
    }
  }
  throw new WrongPassword();
}
