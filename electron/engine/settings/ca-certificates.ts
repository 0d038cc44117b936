// The certificates in a file that the user names.
import { X509Certificate } from 'node:crypto';
import { decodeUserText, readStart, unusableFile } from '../../../shared/node/storage/user-files.ts';

const MAX_BYTES = 1024 * 1024;
const BEGIN = '-----BEGIN CERTIFICATE-----';
const END = '-----END CERTIFICATE-----';
const DER_START = '3082';
const REMEDY = 'Export the CA certificate as PEM or DER, and try again.';

/** Pasted certificates come indented or rewrapped, so only their base64 counts. */
function blocksIn(text: string): Buffer[] {
  return text
    .split(BEGIN)
    .slice(1)
    .map((block) => Buffer.from(block.split(END)[0] ?? '', 'base64'));
}

/** As PEM. Whatever else the file holds, such as a private key, is left behind. */
export async function readCaCertificates(path: string): Promise<string[]> {
  const bytes = await readStart(path, MAX_BYTES + 1);
  if (bytes.length > MAX_BYTES) throw unusableFile(path, 'it is over 1 MiB, the limit for certificates', REMEDY);
  const blocks = bytes.toString('hex', 0, 2) === DER_START ? [bytes] : blocksIn(decodeUserText(bytes, path));
  if (blocks.length === 0) throw unusableFile(path, 'it holds no certificate', REMEDY);
  return blocks.map((block, index) => {
    try {
      return new X509Certificate(block).toString();
    } catch {
      throw unusableFile(path, `its certificate number ${index + 1} is damaged`, REMEDY);
    }
  });
}

export function caName(pem: string): string {
  const { subject, fingerprint256 } = new X509Certificate(pem);
  if (!subject) return fingerprint256;
  return /^CN=(.*)$/m.exec(subject)?.[1] ?? subject.replaceAll('\n', ', ');
}
