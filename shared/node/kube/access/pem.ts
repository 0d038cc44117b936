import { resolve } from 'node:path';
import { readUserText } from '../../storage/user-files.ts';
import { invalidKubeconfig } from './read.ts';

const MAX_BYTES = 1024 * 1024;

type PemField = 'certificate-authority' | 'client-certificate' | 'client-key';
type WithPem = Partial<Record<PemField | `${PemField}-data`, string | null>> & { folder: string };

/** A certificate or key that an entry holds as `<field>-data`, or names as `<field>`. */
export async function pemIn(entry: WithPem, field: PemField): Promise<string | undefined> {
  const [data, file] = [entry[`${field}-data`], entry[field]];
  if (!data && !file) return undefined;
  const pem = data
    ? Buffer.from(data, 'base64').toString()
    : await readUserText(resolve(entry.folder, file ?? ''), 'a certificate or key', MAX_BYTES);
  if (pem.includes('-----BEGIN ')) return pem;
  throw invalidKubeconfig(
    data ? `The kubeconfig's ${field}-data is not PEM in base64.` : `The kubeconfig's ${field}, ${file}, is not PEM.`,
  );
}
